//! Reads, writes and samples the pixels of `sycl::unsampled_image` and `sycl::sampled_image` on the host.

use half::f16;
use std::array;
use std::ops::Range;

/// `sycl::image_format`, whose odd spellings are the standard's: only the last one reorders its channels.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ImageFormat {
    R8g8b8a8Unorm,
    R16g16b16a16Unorm,
    R8g8b8a8Sint,
    R16g16b16a16Sint,
    R32b32g32a32Sint,
    R8g8b8a8Uint,
    R16g16b16a16Uint,
    R32b32g32a32Uint,
    R16b16g16a16Sfloat,
    R32g32b32a32Sfloat,
    B8g8r8a8Unorm,
}

#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AddressingMode {
    MirroredRepeat,
    Repeat,
    ClampToEdge,
    Clamp,
    None,
}

#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CoordinateNormalizationMode {
    Normalized,
    Unnormalized,
}

#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FilteringMode {
    Nearest,
    Linear,
}

#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ImageSampler {
    pub addressing: AddressingMode,
    pub coordinate: CoordinateNormalizationMode,
    pub filtering: FilteringMode,
}

/// Where an image's pixels are. Dimension 0 varies fastest.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct PixelLayout {
    pub format: ImageFormat,
    pub dimensions: u32,
    pub size: [usize; 3],
    /// The bytes from one pixel, row and slice to the next.
    pub stride: [usize; 3],
}

/// Red, green, blue and alpha. A double holds any channel exactly.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Color {
    pub channels: [f64; 4],
}

struct Channel {
    bytes: usize,
    decode: fn(&[u8]) -> f64,
    encode: fn(f64, &mut [u8]),
}

/// A channel stored as `$stored`. Rust's casts saturate, as an image write must.
macro_rules! channel {
    ($stored:ty) => {
        channel!($stored, |stored| stored, |value| value as $stored)
    };
    (normalized $stored:ty) => {
        channel!($stored, |stored| stored / f64::from(<$stored>::MAX), |value: f64| {
            (value * f64::from(<$stored>::MAX)).round_ties_even() as $stored
        })
    };
    ($stored:ty, $decode:expr, $encode:expr) => {
        Channel {
            bytes: size_of::<$stored>(),
            decode: |bytes| $decode(f64::from(<$stored>::from_ne_bytes(array::from_fn(|index| bytes[index])))),
            encode: |value, bytes| bytes.copy_from_slice(&$encode(value).to_ne_bytes()),
        }
    };
}

impl ImageFormat {
    fn channel(self) -> Channel {
        match self {
            Self::R8g8b8a8Unorm | Self::B8g8r8a8Unorm => channel!(normalized u8),
            Self::R16g16b16a16Unorm => channel!(normalized u16),
            Self::R8g8b8a8Sint => channel!(i8),
            Self::R16g16b16a16Sint => channel!(i16),
            Self::R32b32g32a32Sint => channel!(i32),
            Self::R8g8b8a8Uint => channel!(u8),
            Self::R16g16b16a16Uint => channel!(u16),
            Self::R32b32g32a32Uint => channel!(u32),
            Self::R16b16g16a16Sfloat => channel!(f16, |stored| stored, f16::from_f64),
            Self::R32g32b32a32Sfloat => channel!(f32),
        }
    }

    /// The bytes of red, green, blue and alpha within a pixel.
    fn channel_ranges(self) -> [Range<usize>; 4] {
        let bytes = self.channel().bytes;
        let order = if self == Self::B8g8r8a8Unorm { [2, 1, 0, 3] } else { [0, 1, 2, 3] };
        order.map(|position| position * bytes..(position + 1) * bytes)
    }
}

type Position = [i64; 3];

impl PixelLayout {
    /// The bytes of a pixel, if it is inside the image.
    fn locate(&self, position: Position) -> Option<Range<usize>> {
        let mut start = 0;
        for (dimension, &index) in position.iter().enumerate().take(self.dimensions as usize) {
            let index = usize::try_from(index).ok().filter(|&index| index < self.size[dimension])?;
            start += index * self.stride[dimension];
        }
        Some(start..start + self.stride[0])
    }

    /// Outside the image, this is the border color.
    fn read(&self, pixels: &[u8], position: Position) -> Color {
        let Some(pixel) = self.locate(position).and_then(|range| pixels.get(range)) else { return Color::default() };
        Color { channels: self.format.channel_ranges().map(|range| (self.format.channel().decode)(&pixel[range])) }
    }

    fn write(&self, pixels: &mut [u8], position: Position, color: Color) {
        let Some(pixel) = self.locate(position).and_then(|range| pixels.get_mut(range)) else { return };
        for (range, value) in self.format.channel_ranges().into_iter().zip(color.channels) {
            (self.format.channel().encode)(value, &mut pixel[range]);
        }
    }

    fn sample(&self, pixels: &[u8], sampler: ImageSampler, coordinates: [f32; 3]) -> Color {
        let mut taps = vec![([0; 3], 1.0)];
        for dimension in 0..self.dimensions as usize {
            let along = sampler.taps(f64::from(coordinates[dimension]), self.size[dimension].max(1) as i64);
            let extend = |(position, weight): (Position, f64)| {
                along.into_iter().filter(|&(_, share)| share != 0.0).map(move |(index, share)| {
                    let mut position = position;
                    position[dimension] = index;
                    (position, weight * share)
                })
            };
            taps = taps.into_iter().flat_map(extend).collect();
        }
        taps.into_iter().fold(Color::default(), |sum, (position, weight)| {
            let color = self.read(pixels, position);
            Color { channels: array::from_fn(|channel| sum.channels[channel] + weight * color.channels[channel]) }
        })
    }
}

impl ImageSampler {
    /// The pixels that contribute along one dimension, with their weights.
    fn taps(self, coordinate: f64, size: i64) -> [(i64, f64); 2] {
        let position = match self.coordinate {
            CoordinateNormalizationMode::Normalized => coordinate * size as f64,
            CoordinateNormalizationMode::Unnormalized => coordinate,
        };
        let (first, fraction) = match self.filtering {
            FilteringMode::Nearest => (position.floor(), 0.0),
            FilteringMode::Linear => ((position - 0.5).floor(), (position - 0.5).rem_euclid(1.0)),
        };
        [(first, 1.0 - fraction), (first + 1.0, fraction)]
            .map(|(index, weight)| (self.wrap(index as i64, size), weight))
    }

    fn wrap(self, index: i64, size: i64) -> i64 {
        match self.addressing {
            AddressingMode::MirroredRepeat => {
                let phase = index.rem_euclid(2 * size);
                phase.min(2 * size - 1 - phase)
            }
            AddressingMode::Repeat => index.rem_euclid(size),
            AddressingMode::ClampToEdge | AddressingMode::None => index.clamp(0, size - 1),
            AddressingMode::Clamp => index,
        }
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn resycl_pixel_bytes(format: ImageFormat) -> usize {
    4 * format.channel().bytes
}

/// An image's bytes in host memory.
#[repr(C)]
pub struct Pixels {
    pub layout: PixelLayout,
    pub start: *mut u8,
    pub bytes: usize,
}

impl Pixels {
    fn slice(&self) -> *mut [u8] {
        let start = std::ptr::NonNull::new(self.start).unwrap_or(std::ptr::NonNull::dangling());
        std::ptr::slice_from_raw_parts_mut(start.as_ptr(), self.bytes)
    }
}

/// # Safety
/// The image's bytes are readable.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn resycl_pixels_read(image: &Pixels, x: i32, y: i32, z: i32) -> Color {
    image.layout.read(unsafe { &*image.slice() }, [x, y, z].map(i64::from))
}

/// # Safety
/// The image's bytes are writable.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn resycl_pixels_write(image: &Pixels, color: Color, x: i32, y: i32, z: i32) {
    image.layout.write(unsafe { &mut *image.slice() }, [x, y, z].map(i64::from), color);
}

/// # Safety
/// The image's bytes are readable.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn resycl_pixels_sample(image: &Pixels, sampler: ImageSampler, x: f32, y: f32, z: f32) -> Color {
    image.layout.sample(unsafe { &*image.slice() }, sampler, [x, y, z])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn row(format: ImageFormat, width: usize) -> PixelLayout {
        PixelLayout { format, dimensions: 1, size: [width, 1, 1], stride: [resycl_pixel_bytes(format), 0, 0] }
    }

    #[test]
    fn writes_saturate_and_follow_the_channel_order() {
        let mut pixels = [9; 4];
        row(ImageFormat::B8g8r8a8Unorm, 1).write(&mut pixels, [0; 3], Color { channels: [2.0, 0.5, -1.0, 0.2] });
        assert_eq!(pixels, [0, 128, 255, 51]);
        row(ImageFormat::R8g8b8a8Sint, 1).write(&mut pixels, [0; 3], Color { channels: [300.0, -300.0, -1.0, 7.0] });
        assert_eq!(pixels, [127, 128, 255, 7]);
    }

    #[test]
    fn each_addressing_mode_picks_its_pixel() {
        let pixels = [1, 0, 0, 0, 2, 0, 0, 0, 3, 0, 0, 0];
        let red = |addressing, filtering, x| {
            let sampler = ImageSampler { addressing, coordinate: CoordinateNormalizationMode::Normalized, filtering };
            row(ImageFormat::R8g8b8a8Uint, 3).sample(&pixels, sampler, [x, 0.0, 0.0]).channels[0]
        };
        assert_eq!(red(AddressingMode::Repeat, FilteringMode::Nearest, 1.1), 1.0);
        assert_eq!(red(AddressingMode::MirroredRepeat, FilteringMode::Nearest, 1.5), 2.0);
        assert_eq!(red(AddressingMode::ClampToEdge, FilteringMode::Nearest, 7.0), 3.0);
        assert_eq!(red(AddressingMode::Clamp, FilteringMode::Nearest, -0.1), 0.0);
        assert_eq!(red(AddressingMode::Repeat, FilteringMode::Linear, 0.0), 2.0);
        assert_eq!(red(AddressingMode::Clamp, FilteringMode::Linear, 1.0), 1.5);
    }
}
