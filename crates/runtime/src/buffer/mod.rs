mod abi;
mod description;
pub struct Buffer {}
pub struct Accessor {}
