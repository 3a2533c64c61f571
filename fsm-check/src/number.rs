//! Numbers by which a save knows a rule.

/// A hash of `text` that is the same in every build: FNV-1a, folded to 16 bits.
#[must_use]
pub fn stable_number(text: &str) -> u16 {
    let mix = |hash: u32, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
    let [a, b, c, d] = text.bytes().fold(0x811c_9dc5, mix).to_le_bytes();
    u16::from_le_bytes([a ^ c, b ^ d])
}
