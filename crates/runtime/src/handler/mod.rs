mod abi;
pub struct Handler {}
