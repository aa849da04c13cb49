//! An NVIDIA image: PTX, and after a zero byte the cubin that `ptxas` made of it, if any.

pub struct NvidiaImage<'a> {
    pub ptx: &'a [u8],
    /// Machine code for the image's own processor and the later ones of its major version.
    pub cubin: Option<&'a [u8]>,
}

impl<'a> NvidiaImage<'a> {
    pub fn parse(bytes: &'a [u8]) -> Self {
        let mut parts = bytes.splitn(2, |&byte| byte == 0);
        Self { ptx: parts.next().unwrap_or_default(), cubin: parts.next() }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        std::iter::once(self.ptx).chain(self.cubin).collect::<Vec<_>>().join(&0)
    }
}
