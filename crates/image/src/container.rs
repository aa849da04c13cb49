//! The container's bytes: a fixed header, the manifest as JSON, then the blobs. Integers are little-endian.
//!
//! | Offset | Size | Field |
//! |---|---|---|
//! | 0 | 8 | `RESYCL\0\x01` |
//! | 8 | 4 | format version |
//! | 12 | 4 | manifest size |
//! | 16 | 8 | payload size |
//! | 24 | 16 | manifest digest |
//!
//! Each blob has its own digest in the manifest, so opening a container reads none of its code.

use crate::{Blob, Digest, Manifest};

/// The ELF section that holds containers. A linker concatenates them.
pub const SECTION: &str = ".resycl";
pub const FORMAT_VERSION: u32 = 1;

const MAGIC: &[u8; 8] = b"RESYCL\0\x01";
const HEADER_SIZE: usize = 40;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum ReadError {
    #[error("its device code is damaged ({0}); rebuild it")]
    Damaged(&'static str),
    #[error("its device code has format {0}, and this Resycl reads up to {FORMAT_VERSION}; upgrade Resycl")]
    TooNew(u32),
}

pub struct Container<'a> {
    pub manifest: Manifest,
    bytes: &'a [u8],
    payload: &'a [u8],
}

impl<'a> Container<'a> {
    /// Reads the container at the start of `bytes`.
    pub fn read(bytes: &'a [u8]) -> Result<Self, ReadError> {
        const CUT_SHORT: ReadError = ReadError::Damaged("it is cut short");
        let (header, body) = bytes.split_first_chunk::<HEADER_SIZE>().ok_or(CUT_SHORT)?;
        if !header.starts_with(MAGIC) {
            return Err(ReadError::Damaged("its header is wrong"));
        }
        let version = u32::from_le_bytes(field(header, 8));
        if version > FORMAT_VERSION {
            return Err(ReadError::TooNew(version));
        }
        let (json, body) = body.split_at_checked(u32::from_le_bytes(field(header, 12)) as usize).ok_or(CUT_SHORT)?;
        let payload = body.get(..u64::from_le_bytes(field(header, 16)) as usize).ok_or(CUT_SHORT)?;
        if version == 0 || Digest::of(json) != Digest(u128::from_le_bytes(field(header, 24))) {
            return Err(ReadError::Damaged("its manifest fails its checksum"));
        }
        let manifest = serde_json::from_slice(json).map_err(|_| ReadError::Damaged("its manifest is malformed"))?;
        Ok(Self { manifest, bytes: &bytes[..HEADER_SIZE + json.len() + payload.len()], payload })
    }

    /// Reads consecutive containers, between which a linker may have put zeros.
    pub fn read_all(mut bytes: &'a [u8]) -> Result<Vec<Self>, ReadError> {
        let mut containers = Vec::new();
        while let Some(start) = bytes.iter().position(|&byte| byte != 0) {
            let container = Self::read(&bytes[start..])?;
            bytes = &bytes[start + container.bytes.len()..];
            containers.push(container);
        }
        Ok(containers)
    }

    /// The whole container.
    pub fn bytes(&self) -> &'a [u8] {
        self.bytes
    }

    /// Checks every blob.
    pub fn verify(&self) -> Result<(), ReadError> {
        let ir = self.manifest.unit.iter().flat_map(|unit| &unit.ir).map(|ir| &ir.blob);
        ir.chain(self.manifest.images.iter().map(|image| &image.blob)).try_for_each(|blob| self.blob(blob).map(drop))
    }

    pub fn blob(&self, blob: &Blob) -> Result<&'a [u8], ReadError> {
        let rest = self.payload.get(blob.offset as usize..);
        rest.and_then(|rest| rest.get(..blob.size as usize))
            .filter(|bytes| Digest::of(bytes) == blob.digest)
            .ok_or(ReadError::Damaged("its code fails its checksum"))
    }
}

fn field<const N: usize>(header: &[u8; HEADER_SIZE], offset: usize) -> [u8; N] {
    std::array::from_fn(|index| header[offset + index])
}

#[derive(Default)]
pub struct ContainerWriter {
    payload: Vec<u8>,
}

impl ContainerWriter {
    pub fn add(&mut self, bytes: &[u8]) -> Blob {
        let blob = Blob { offset: self.payload.len() as u64, size: bytes.len() as u64, digest: Digest::of(bytes) };
        self.payload.extend_from_slice(bytes);
        blob
    }

    pub fn finish(&self, manifest: &Manifest) -> Vec<u8> {
        let json = serde_json::to_vec(manifest).expect("a manifest is plain data");
        [
            &MAGIC[..],
            &FORMAT_VERSION.to_le_bytes(),
            &(json.len() as u32).to_le_bytes(),
            &(self.payload.len() as u64).to_le_bytes(),
            &Digest::of(&json).0.to_le_bytes(),
            &json,
            &self.payload,
        ]
        .concat()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{DeviceIr, Unit};

    fn sample() -> Vec<u8> {
        let mut writer = ContainerWriter::default();
        let ir = vec![DeviceIr { target: None, blob: writer.add(b"bitcode"), sub_group_sizes: Vec::new() }];
        writer.finish(&Manifest { unit: Some(Unit { ir, ..Unit::default() }), images: Vec::new() })
    }

    fn code(bytes: &[u8]) -> Result<&[u8], ReadError> {
        let container = Container::read(bytes)?;
        container.blob(&container.manifest.unit.as_ref().unwrap().ir[0].blob)
    }

    #[test]
    fn reads_padded_sequences() {
        let bytes = [sample(), vec![0; 5], sample()].concat();
        let containers = Container::read_all(&bytes).unwrap();
        assert_eq!(containers.len(), 2);
        assert_eq!(code(containers[1].bytes()), Ok(&b"bitcode"[..]));
    }

    #[test]
    fn notices_every_truncation_and_every_changed_byte() {
        let bytes = sample();
        for place in 0..bytes.len() {
            assert!(code(&bytes[..place]).is_err());
            let mut changed = bytes.clone();
            changed[place] ^= 1;
            assert!(code(&changed).is_err(), "byte {place}");
        }
    }

    /// The checksum is made to fit, so that the damage reaches the reader's later steps.
    #[test]
    fn no_manifest_makes_the_reader_panic() {
        let (bytes, mut random) = (sample(), fastrand::Rng::with_seed(1));
        let json = HEADER_SIZE..bytes.len() - b"bitcode".len();
        let mut readable = 0;
        for _ in 0..20_000 {
            let mut changed = bytes.clone();
            for _ in 0..random.usize(1..4) {
                changed[random.usize(8..json.end)] = random.choice(*b"0199e-\"{}[],: \0\xff").unwrap();
            }
            let digest = Digest::of(&changed[json.clone()]).0.to_le_bytes();
            changed[24..HEADER_SIZE].copy_from_slice(&digest);
            for container in Container::read_all(&changed).into_iter().flatten().filter(|read| read.verify().is_ok()) {
                let mut blobs = container.manifest.unit.iter().flat_map(|unit| &unit.ir);
                assert!(blobs.all(|ir| container.blob(&ir.blob) == Ok(b"bitcode")));
                readable += 1;
            }
        }
        assert!(readable > 0);
    }

    #[test]
    fn names_a_newer_format() {
        let mut bytes = sample();
        bytes[8] = 9;
        assert_eq!(code(&bytes), Err(ReadError::TooNew(9)));
    }
}
