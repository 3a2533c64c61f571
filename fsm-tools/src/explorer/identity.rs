//! What makes two situations the same.

use std::hash::Hasher;

/// Keeps all that `Hash` writes, instead of mixing it. That is smaller than a snapshot and a
/// fingerprint, and unlike a hash it never takes two situations for one.
#[derive(Default)]
pub(super) struct Identity(pub(super) Vec<u8>);

impl Hasher for Identity {
    fn write(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    /// Lengths and discriminants are most of a snapshot, and nearly always fit in a byte.
    fn write_usize(&mut self, value: usize) {
        match u8::try_from(value) {
            Ok(small) if small < u8::MAX => self.0.push(small),
            _ => {
                self.0.push(u8::MAX);
                self.write(&value.to_ne_bytes());
            }
        }
    }

    fn finish(&self) -> u64 {
        let mut hasher = std::hash::DefaultHasher::new();
        hasher.write(&self.0);
        hasher.finish()
    }
}
