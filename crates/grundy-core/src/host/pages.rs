//! Zeroed memory that never moves. Where the system maps it, it costs nothing until it is touched.

use std::ops::{Deref, DerefMut};

pub use system::Pages;

impl Deref for Pages {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        self.bytes()
    }
}

impl DerefMut for Pages {
    #[inline]
    fn deref_mut(&mut self) -> &mut [u8] {
        self.bytes_mut()
    }
}

#[cfg(not(target_family = "wasm"))]
mod system {
    #[derive(Debug)]
    pub struct Pages(memmap2::MmapMut);

    impl Pages {
        pub const ARE_LAZY: bool = true;

        pub fn zeroed(len: usize) -> Option<Self> {
            memmap2::MmapOptions::new().len(len).no_reserve_swap().map_anon().ok().map(Self)
        }

        /// Asks for huge pages from this byte on. Only speed depends on the answer.
        #[cfg_attr(not(target_os = "linux"), expect(unused_variables))]
        pub fn prefer_huge(&self, from: usize) {
            #[cfg(target_os = "linux")]
            if let Some(len) = self.len().checked_sub(from) {
                drop(self.0.advise_range(memmap2::Advice::HugePage, from, len));
            }
        }

        #[inline]
        pub(super) fn bytes(&self) -> &[u8] {
            &self.0
        }

        #[inline]
        pub(super) fn bytes_mut(&mut self) -> &mut [u8] {
            &mut self.0
        }
    }
}

#[cfg(target_family = "wasm")]
mod system {
    /// Two cache lines.
    const ALIGNMENT: usize = 128;

    #[derive(Debug)]
    pub struct Pages {
        bytes: Vec<u8>,
        start: usize,
    }

    impl Pages {
        pub const ARE_LAZY: bool = false;

        pub fn zeroed(len: usize) -> Option<Self> {
            let mut bytes = Vec::<u8>::new();
            bytes.try_reserve_exact(len.checked_add(ALIGNMENT)?).ok()?;
            let start = bytes.as_ptr().align_offset(ALIGNMENT);
            bytes.resize(start + len, 0);
            Some(Self { bytes, start })
        }

        pub fn prefer_huge(&self, _from: usize) {}

        #[inline]
        pub(super) fn bytes(&self) -> &[u8] {
            &self.bytes[self.start..]
        }

        #[inline]
        pub(super) fn bytes_mut(&mut self) -> &mut [u8] {
            &mut self.bytes[self.start..]
        }
    }
}
