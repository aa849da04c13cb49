//! A safe view of LLVM IR, and the analyses that the C API of LLVM lacks.
