//! The conditions under which implementations are compared.

/// All the cases of one setting must end with the same checksum.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum Setting {
    /// A frame of a character with two layers, a parent, and `on`, `when` and `after` rules.
    Hero,
    HeroHistory,
    // One verb on every tick.
    Send,
    NestedSend,
    Timer,
    Set,
    Stack,
    Spawn,
    Steady,
    Churn,
    Equipped,
    HookTimers,
    RulesSteady,
    RulesChurn,
    /// States that count, and hand the count on.
    FieldsSteady,
    FieldsChurn,
    /// A state that acts once in a while, and waits in between.
    Waiting,
    /// A brain that asks the same few comparisons on every tick, written in several ways.
    Conditions,
    /// A brain with all that version 2 adds to a tick.
    Roster,
    NestedSteady,
    NestedChurn,
    TimedSteady,
    TimedChurn,
    LayeredSteady,
    LayeredChurn,
    #[strum(serialize = "crowd-16")]
    Crowd16,
    #[strum(serialize = "crowd-100k")]
    Crowd100k,
    #[strum(serialize = "crowd-1m")]
    Crowd1m,
    /// A crowd of the layered chart.
    #[strum(serialize = "heroes-100k")]
    Heroes100k,
    /// A crowd with nearly all its agents in one state.
    Settled,
    ChartUpdate,
    ChartTransition,
    ChartMessage,
    Rollback,
}

impl Setting {
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// Whether it is measured in instructions, and not in wall time.
    pub fn is_counted(self) -> bool {
        !matches!(
            self,
            Self::Crowd16 | Self::Crowd100k | Self::Crowd1m | Self::Heroes100k | Self::Settled
        )
    }

    pub fn agents(self) -> u32 {
        match self {
            Self::Crowd16 => 16,
            Self::Rollback => 1_000,
            Self::Crowd100k | Self::Heroes100k | Self::Settled => 100_000,
            Self::Crowd1m => 1_000_000,
            _ => 1,
        }
    }
}
