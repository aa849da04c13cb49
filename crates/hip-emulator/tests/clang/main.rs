//! Checks the emulator with kernels that clang builds directly, so that it cannot share a mistake with our lowering.

mod arithmetic;
mod faults;
mod groups;
mod session;
