//! LLVM's enumerations under Rust names.

use llvm_sys::*;

macro_rules! mirror {
    ($(#[$documentation:meta])* $name:ident = $raw:ident { $($variant:ident = $raw_variant:ident,)* }) => {
        $(#[$documentation])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $name { $($variant),* }

        impl From<$name> for $raw {
            fn from(value: $name) -> Self {
                match value { $($name::$variant => Self::$raw_variant),* }
            }
        }

        impl From<$raw> for $name {
            fn from(raw: $raw) -> Self {
                match raw { $($raw::$raw_variant => Self::$variant),* }
            }
        }
    };
}

mirror! {
    Opcode = LLVMOpcode {
        Ret = LLVMRet, Br = LLVMBr, Switch = LLVMSwitch, IndirectBr = LLVMIndirectBr, Invoke = LLVMInvoke,
        Unreachable = LLVMUnreachable, CallBr = LLVMCallBr, FNeg = LLVMFNeg, Add = LLVMAdd, FAdd = LLVMFAdd,
        Sub = LLVMSub, FSub = LLVMFSub, Mul = LLVMMul, FMul = LLVMFMul, UDiv = LLVMUDiv, SDiv = LLVMSDiv,
        FDiv = LLVMFDiv, URem = LLVMURem, SRem = LLVMSRem, FRem = LLVMFRem, Shl = LLVMShl, LShr = LLVMLShr,
        AShr = LLVMAShr, And = LLVMAnd, Or = LLVMOr, Xor = LLVMXor, Alloca = LLVMAlloca, Load = LLVMLoad,
        Store = LLVMStore, GetElementPtr = LLVMGetElementPtr, Trunc = LLVMTrunc, ZExt = LLVMZExt, SExt = LLVMSExt,
        FPToUI = LLVMFPToUI, FPToSI = LLVMFPToSI, UIToFP = LLVMUIToFP, SIToFP = LLVMSIToFP, FPTrunc = LLVMFPTrunc,
        FPExt = LLVMFPExt, PtrToInt = LLVMPtrToInt, PtrToAddr = LLVMPtrToAddr, IntToPtr = LLVMIntToPtr,
        BitCast = LLVMBitCast, AddrSpaceCast = LLVMAddrSpaceCast, ICmp = LLVMICmp, FCmp = LLVMFCmp, Phi = LLVMPHI,
        Call = LLVMCall, Select = LLVMSelect, UserOp1 = LLVMUserOp1, UserOp2 = LLVMUserOp2, VAArg = LLVMVAArg,
        ExtractElement = LLVMExtractElement, InsertElement = LLVMInsertElement, ShuffleVector = LLVMShuffleVector,
        ExtractValue = LLVMExtractValue, InsertValue = LLVMInsertValue, Freeze = LLVMFreeze, Fence = LLVMFence,
        AtomicCmpXchg = LLVMAtomicCmpXchg, AtomicRMW = LLVMAtomicRMW, Resume = LLVMResume, LandingPad = LLVMLandingPad,
        CleanupRet = LLVMCleanupRet, CatchRet = LLVMCatchRet, CatchPad = LLVMCatchPad, CleanupPad = LLVMCleanupPad,
        CatchSwitch = LLVMCatchSwitch,
    }
}

mirror! {
    TypeKind = LLVMTypeKind {
        Void = LLVMVoidTypeKind, Half = LLVMHalfTypeKind, Float = LLVMFloatTypeKind, Double = LLVMDoubleTypeKind,
        X86Fp80 = LLVMX86_FP80TypeKind, Fp128 = LLVMFP128TypeKind, PpcFp128 = LLVMPPC_FP128TypeKind,
        Label = LLVMLabelTypeKind, Integer = LLVMIntegerTypeKind, Function = LLVMFunctionTypeKind,
        Struct = LLVMStructTypeKind, Array = LLVMArrayTypeKind, Pointer = LLVMPointerTypeKind,
        Vector = LLVMVectorTypeKind, Metadata = LLVMMetadataTypeKind, Token = LLVMTokenTypeKind,
        ScalableVector = LLVMScalableVectorTypeKind, BFloat = LLVMBFloatTypeKind, X86Amx = LLVMX86_AMXTypeKind,
        TargetExt = LLVMTargetExtTypeKind,
    }
}

mirror! {
    ValueKind = LLVMValueKind {
        Argument = LLVMArgumentValueKind, Block = LLVMBasicBlockValueKind, MemoryUse = LLVMMemoryUseValueKind,
        MemoryDef = LLVMMemoryDefValueKind, MemoryPhi = LLVMMemoryPhiValueKind, Function = LLVMFunctionValueKind,
        GlobalAlias = LLVMGlobalAliasValueKind, GlobalIFunc = LLVMGlobalIFuncValueKind,
        GlobalVariable = LLVMGlobalVariableValueKind, BlockAddress = LLVMBlockAddressValueKind,
        ConstantExpr = LLVMConstantExprValueKind, ConstantArray = LLVMConstantArrayValueKind,
        ConstantStruct = LLVMConstantStructValueKind, ConstantVector = LLVMConstantVectorValueKind,
        Undef = LLVMUndefValueValueKind, ConstantAggregateZero = LLVMConstantAggregateZeroValueKind,
        ConstantDataArray = LLVMConstantDataArrayValueKind, ConstantDataVector = LLVMConstantDataVectorValueKind,
        ConstantInt = LLVMConstantIntValueKind, ConstantFloat = LLVMConstantFPValueKind,
        ConstantPointerNull = LLVMConstantPointerNullValueKind, ConstantTokenNone = LLVMConstantTokenNoneValueKind,
        Metadata = LLVMMetadataAsValueValueKind, InlineAsm = LLVMInlineAsmValueKind,
        Instruction = LLVMInstructionValueKind, ConstantTargetNone = LLVMConstantTargetNoneValueKind,
        ConstantPtrAuth = LLVMConstantPtrAuthValueKind, Poison = LLVMPoisonValueKind,
    }
}

mirror! {
    Linkage = LLVMLinkage {
        External = LLVMExternalLinkage, AvailableExternally = LLVMAvailableExternallyLinkage,
        LinkOnceAny = LLVMLinkOnceAnyLinkage, LinkOnceOdr = LLVMLinkOnceODRLinkage,
        LinkOnceOdrAutoHide = LLVMLinkOnceODRAutoHideLinkage, WeakAny = LLVMWeakAnyLinkage,
        WeakOdr = LLVMWeakODRLinkage, Appending = LLVMAppendingLinkage, Internal = LLVMInternalLinkage,
        Private = LLVMPrivateLinkage, DllImport = LLVMDLLImportLinkage, DllExport = LLVMDLLExportLinkage,
        ExternalWeak = LLVMExternalWeakLinkage, Ghost = LLVMGhostLinkage, Common = LLVMCommonLinkage,
        LinkerPrivate = LLVMLinkerPrivateLinkage, LinkerPrivateWeak = LLVMLinkerPrivateWeakLinkage,
    }
}

mirror! {
    Visibility = LLVMVisibility {
        Default = LLVMDefaultVisibility, Hidden = LLVMHiddenVisibility, Protected = LLVMProtectedVisibility,
    }
}

mirror! {
    IntPredicate = LLVMIntPredicate {
        Eq = LLVMIntEQ, Ne = LLVMIntNE, Ugt = LLVMIntUGT, Uge = LLVMIntUGE, Ult = LLVMIntULT, Ule = LLVMIntULE,
        Sgt = LLVMIntSGT, Sge = LLVMIntSGE, Slt = LLVMIntSLT, Sle = LLVMIntSLE,
    }
}

mirror! {
    FloatPredicate = LLVMRealPredicate {
        Oeq = LLVMRealOEQ, Ogt = LLVMRealOGT, Oge = LLVMRealOGE, Olt = LLVMRealOLT, Ole = LLVMRealOLE,
        One = LLVMRealONE, Ord = LLVMRealORD, Uno = LLVMRealUNO, Ueq = LLVMRealUEQ, Ugt = LLVMRealUGT,
        Uge = LLVMRealUGE, Ult = LLVMRealULT, Ule = LLVMRealULE, Une = LLVMRealUNE, False = LLVMRealPredicateFalse,
        True = LLVMRealPredicateTrue,
    }
}

mirror! {
    AtomicOrdering = LLVMAtomicOrdering {
        NotAtomic = LLVMAtomicOrderingNotAtomic, Unordered = LLVMAtomicOrderingUnordered,
        Monotonic = LLVMAtomicOrderingMonotonic, Acquire = LLVMAtomicOrderingAcquire,
        Release = LLVMAtomicOrderingRelease, AcquireRelease = LLVMAtomicOrderingAcquireRelease,
        SequentiallyConsistent = LLVMAtomicOrderingSequentiallyConsistent,
    }
}

mirror! {
    AtomicOperation = LLVMAtomicRMWBinOp {
        Xchg = LLVMAtomicRMWBinOpXchg, Add = LLVMAtomicRMWBinOpAdd, Sub = LLVMAtomicRMWBinOpSub,
        And = LLVMAtomicRMWBinOpAnd, Nand = LLVMAtomicRMWBinOpNand, Or = LLVMAtomicRMWBinOpOr,
        Xor = LLVMAtomicRMWBinOpXor, Max = LLVMAtomicRMWBinOpMax, Min = LLVMAtomicRMWBinOpMin,
        UMax = LLVMAtomicRMWBinOpUMax, UMin = LLVMAtomicRMWBinOpUMin, FAdd = LLVMAtomicRMWBinOpFAdd,
        FSub = LLVMAtomicRMWBinOpFSub, FMax = LLVMAtomicRMWBinOpFMax, FMin = LLVMAtomicRMWBinOpFMin,
        UIncWrap = LLVMAtomicRMWBinOpUIncWrap, UDecWrap = LLVMAtomicRMWBinOpUDecWrap,
        USubCond = LLVMAtomicRMWBinOpUSubCond, USubSat = LLVMAtomicRMWBinOpUSubSat,
        FMaximum = LLVMAtomicRMWBinOpFMaximum, FMinimum = LLVMAtomicRMWBinOpFMinimum,
    }
}

impl Opcode {
    pub fn is_binary(self) -> bool {
        use Opcode::*;
        matches!(self, Add | Sub | Mul | UDiv | SDiv | URem | SRem | Shl | LShr | AShr | And | Or | Xor)
            || matches!(self, FAdd | FSub | FMul | FDiv | FRem)
    }

    pub fn is_cast(self) -> bool {
        use Opcode::*;
        matches!(self, Trunc | ZExt | SExt | FPToUI | FPToSI | UIToFP | SIToFP | FPTrunc | FPExt)
            || matches!(self, PtrToInt | PtrToAddr | IntToPtr | BitCast | AddrSpaceCast)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CallingConvention(pub u32);

impl CallingConvention {
    pub const C: Self = Self(LLVMCallConv::LLVMCCallConv as u32);
    pub const FAST: Self = Self(LLVMCallConv::LLVMFastCallConv as u32);
    pub const SPIR_FUNC: Self = Self(LLVMCallConv::LLVMSPIRFUNCCallConv as u32);
    pub const SPIR_KERNEL: Self = Self(LLVMCallConv::LLVMSPIRKERNELCallConv as u32);
    pub const PTX_KERNEL: Self = Self(LLVMCallConv::LLVMPTXKernelCallConv as u32);
    pub const AMDGPU_KERNEL: Self = Self(LLVMCallConv::LLVMAMDGPUKERNELCallConv as u32);
}

/// A set of fast-math flags.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct FastMath(pub(crate) u32);

impl FastMath {
    pub const NONE: Self = Self(LLVMFastMathNone);
    pub const REASSOCIATE: Self = Self(LLVMFastMathAllowReassoc);
    pub const NO_NANS: Self = Self(LLVMFastMathNoNaNs);
    pub const NO_INFINITIES: Self = Self(LLVMFastMathNoInfs);
    pub const NO_SIGNED_ZEROS: Self = Self(LLVMFastMathNoSignedZeros);
    pub const RECIPROCAL: Self = Self(LLVMFastMathAllowReciprocal);
    pub const CONTRACT: Self = Self(LLVMFastMathAllowContract);
    pub const APPROXIMATE: Self = Self(LLVMFastMathApproxFunc);
    pub const ALL: Self = Self(LLVMFastMathAll);

    pub fn contains(self, flags: Self) -> bool {
        self.0 & flags.0 == flags.0
    }
}

impl std::ops::BitOr for FastMath {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl IntPredicate {
    pub fn is_signed(self) -> bool {
        matches!(self, Self::Sgt | Self::Sge | Self::Slt | Self::Sle)
    }
}
