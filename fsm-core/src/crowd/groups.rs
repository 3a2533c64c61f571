//! Which agents of a chunk share a state, worked out in registers.

use crate::base::id::StateId;

/// One bit of a `u64` for each agent.
pub(super) const CHUNK: usize = 64;
const GROUP_BITS: usize = 4;
pub(super) const GROUPS: u16 = 1 << GROUP_BITS;

/// The first 15 states have a group each. The rest share group 0 with stopped machines.
#[inline(always)]
#[allow(clippy::cast_possible_truncation, reason = "it is checked, or the chart is that small")]
pub(super) fn group_of(state: Option<StateId>, states: usize) -> u8 {
    let state = state.map_or(0, StateId::number);
    if states >> GROUP_BITS == 0 || state >> GROUP_BITS == 0 { state as u8 } else { 0 }
}

/// The agents' groups turned sideways: one word for each bit of the group, with a bit for each agent.
pub(super) struct Groups([u64; GROUP_BITS]);

impl Groups {
    #[inline(always)]
    pub(super) fn new(numbers: &[u8; CHUNK]) -> Self {
        const LOW_BITS: u64 = 0x0101_0101_0101_0101;
        // Multiplying by this gathers the low bits of eight bytes into the top one.
        const GATHER: u64 = 0x0102_0408_1020_4080;
        let eights = numbers.as_chunks::<8>().0;
        Self(core::array::from_fn(|bit| {
            let gather = |eight| (u64::from_le_bytes(eight) >> bit & LOW_BITS).wrapping_mul(GATHER);
            eights.iter().rev().fold(0, |word, &eight| word << 8 | gather(eight) >> 56)
        }))
    }

    /// Whether neighbours differ often enough for a plain loop to mispredict.
    #[inline(always)]
    pub(super) fn are_mixed(&self) -> bool {
        self.0.iter().fold(0, |changes, word| changes | word ^ word.rotate_left(1)).count_ones()
            > 12
    }

    /// The positions of the agents in one group.
    #[inline(always)]
    pub(super) fn members(&self, group: u16) -> impl Iterator<Item = usize> + use<> {
        let mut members = u64::MAX;
        for (bit, &word) in self.0.iter().enumerate() {
            members &= if group >> bit & 1 == 1 { word } else { !word };
        }
        core::iter::from_fn(move || {
            let position = (members != 0).then(|| members.trailing_zeros() as usize)?;
            members &= members - 1;
            Some(position)
        })
    }
}
