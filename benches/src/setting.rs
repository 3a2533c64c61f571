//! The conditions under which implementations are compared.

/// All the cases of one setting must end with the same checksum.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Setting {
    Steady,
    Churn,
    Equipped,
    HookTimers,
    NestedSteady,
    NestedChurn,
    Crowd16,
    Crowd100k,
    Crowd1m,
    /// A crowd with nearly all its agents in one state.
    Settled,
    ChartUpdate,
    ChartTransition,
}

impl Setting {
    pub const ALL: [Self; 12] = [
        Self::Steady,
        Self::Churn,
        Self::Equipped,
        Self::HookTimers,
        Self::NestedSteady,
        Self::NestedChurn,
        Self::Crowd16,
        Self::Crowd100k,
        Self::Crowd1m,
        Self::Settled,
        Self::ChartUpdate,
        Self::ChartTransition,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Steady => "steady",
            Self::Churn => "churn",
            Self::Equipped => "equipped",
            Self::HookTimers => "hook-timers",
            Self::NestedSteady => "nested-steady",
            Self::NestedChurn => "nested-churn",
            Self::Crowd16 => "crowd-16",
            Self::Crowd100k => "crowd-100k",
            Self::Crowd1m => "crowd-1m",
            Self::Settled => "settled",
            Self::ChartUpdate => "chart-update",
            Self::ChartTransition => "chart-transition",
        }
    }

    pub fn agents(self) -> u32 {
        match self {
            Self::Crowd16 => 16,
            Self::Crowd100k | Self::Settled => 100_000,
            Self::Crowd1m => 1_000_000,
            _ => 1,
        }
    }
}
