//! The device compiler: extracts, checks, links and lowers kernels.
