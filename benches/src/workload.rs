//! The guard workload: what every implementation does, so that only the machines differ.

use std::time::Duration;

pub const IDLE: u8 = 0;
pub const PATROL: u8 = 1;
pub const CHASE: u8 = 2;
pub const ATTACK: u8 = 3;

/// The parent of `IDLE` and `PATROL` in the nested chart.
pub const CALM: u8 = 4;
/// The parent of `CHASE` and `ATTACK` in the nested chart.
pub const ALERT: u8 = 5;

// A guard moves on when its random number has no bit of the mask set.
pub const STEADY: u32 = 63;
pub const CHURN: u32 = 0;
pub const CROWD: u32 = 15;
pub const SETTLED: u32 = 0xffff;

pub const TICK: Duration = Duration::from_millis(16);
/// How long a visit may last in the settings with timers. It is 63 ticks, so no peer need carry overdue time.
pub const PATIENCE: Duration = Duration::from_millis(1008);
/// The cooldown of `ATTACK` in the settings with rules.
pub const RELOAD: Duration = Duration::from_millis(100);

// The hero's times, each a whole number of ticks.
pub const AIRTIME: Duration = Duration::from_millis(400);
pub const SWING: Duration = Duration::from_millis(96);
pub const RECOVERY: Duration = Duration::from_millis(240);

/// A message. To the hero, `Step` means fire and `Leap` jump.
#[derive(Clone, Copy)]
pub enum Input {
    Step,
    Leap,
}

pub const fn next(state: u8) -> u8 {
    (state + 1) % 4
}

/// One guard's data. All arithmetic wraps.
pub struct Guard {
    rng: u32,
    energy: i32,
    score: u64,
    enters: u32,
    exits: u32,
}

impl Guard {
    pub fn new(index: u32) -> Self {
        Self { rng: fmix32(index.wrapping_add(1)), energy: 100, score: 0, enters: 0, exits: 0 }
    }

    /// Spreads a crowd evenly over the four states.
    pub fn mixed_start(&self) -> u8 {
        self.rng.to_le_bytes()[1] % 4
    }

    /// Leaves about 98% of a crowd idle.
    pub fn settled_start(&self) -> u8 {
        if self.rng.is_multiple_of(32) { self.mixed_start() } else { IDLE }
    }

    /// Does a tick of the state's work, and says whether to go to the next state.
    #[inline(always)]
    pub fn update<const MASK: u32>(&mut self, state: u8) -> bool {
        match state {
            IDLE => {
                self.energy = self.energy.wrapping_add(3);
                self.score = self.score.wrapping_add(1);
            }
            PATROL => {
                self.energy = self.energy.wrapping_sub(1);
                self.score = self.score.wrapping_add(u64::from(self.rng & 0xff));
            }
            CHASE => {
                self.energy = self.energy.wrapping_sub(2);
                let energy = u64::from(self.energy.cast_unsigned());
                self.score = self.score.wrapping_mul(3).wrapping_add(energy);
            }
            _ => {
                self.energy ^= (self.rng >> 28).cast_signed();
                self.score = self.score.rotate_left(7) ^ u64::from(self.rng);
            }
        }
        self.rng = xorshift32(self.rng);
        self.moves_on::<MASK>()
    }

    /// What the last `update` returned.
    #[inline(always)]
    pub fn moves_on<const MASK: u32>(&self) -> bool {
        self.rng & MASK == 0
    }

    /// A guard that seldom fails, and that the compiler cannot foresee.
    #[inline(always)]
    pub fn is_fit(&self) -> bool {
        self.energy & 15 != 0
    }

    /// Two numbers for conditions. The first is never below zero, nor the second above it.
    #[inline(always)]
    pub fn gauges(&self) -> [f32; 2] {
        let [a, b, ..] = self.rng.to_le_bytes();
        [a.into(), -f32::from(b)]
    }

    /// The cooldown of `CHASE` in the settings with rules: up to 126 ms.
    #[inline(always)]
    pub fn breather(&self) -> Duration {
        Duration::from_millis(u64::from(self.rng >> 26) * 2)
    }

    /// What the next `update` will return.
    #[inline(always)]
    pub fn will_move_on<const MASK: u32>(&self) -> bool {
        xorshift32(self.rng) & MASK == 0
    }

    #[inline(always)]
    pub fn enter(&mut self, state: u8) {
        self.enters = self.enters.wrapping_add(1);
        self.energy = self.energy.wrapping_add(i32::from(state) + 1);
    }

    #[inline(always)]
    pub fn exit(&mut self, state: u8) {
        self.exits = self.exits.wrapping_add(1);
        self.score ^= u64::from(state) + 1;
    }

    #[inline(always)]
    pub fn global_update(&mut self) {
        self.score = self.score.wrapping_add(1);
    }

    pub fn checksum(&self) -> u64 {
        checksum([
            self.rng.into(),
            self.energy.cast_unsigned().into(),
            self.score,
            self.enters.into(),
            self.exits.into(),
        ])
    }
}

/// A guard in the nested and the layered charts.
///
/// We update a parent before its child and statig after it, so the parents' update has a field to
/// itself: either order then gives the same checksum.
pub struct NestedGuard {
    pub guard: Guard,
    /// What the second layer works on.
    pub arms: Guard,
    alarm: u32,
}

impl NestedGuard {
    pub fn new(guard: Guard) -> Self {
        Self { arms: Guard::new(guard.rng), guard, alarm: 0 }
    }

    #[inline(always)]
    pub fn update_parent(&mut self, parent: u8) {
        self.alarm = match parent {
            CALM => self.alarm.wrapping_sub(1),
            _ => self.alarm.wrapping_mul(3),
        };
    }

    #[inline(always)]
    pub fn part(&mut self, is_arm: bool) -> &mut Guard {
        if is_arm { &mut self.arms } else { &mut self.guard }
    }

    /// The update of a leaf or a parent, where rules decide on the transitions.
    #[inline(always)]
    pub fn work(&mut self, state: u8, is_arm: bool) {
        match state {
            CALM | ALERT => self.update_parent(state),
            _ => _ = self.part(is_arm).update::<CHURN>(state),
        }
    }

    /// Does a tick of work, and gives one of the four states at random.
    #[inline(always)]
    pub fn draw_state(&mut self) -> u8 {
        self.work(PATROL, false);
        self.guard.rng.to_le_bytes()[0] % 4
    }

    /// The same for a message, of which one in four is `Leap`.
    #[inline(always)]
    pub fn draw_input(&mut self) -> Input {
        if self.draw_state() == 0 { Input::Leap } else { Input::Step }
    }

    /// The player's input, on one frame in eight.
    #[inline(always)]
    pub fn press(&self) -> Option<Input> {
        let input = if self.arms.rng & 8 == 0 { Input::Step } else { Input::Leap };
        self.arms.rng.is_multiple_of(8).then_some(input)
    }

    /// Whether the hero starts or stops running, on one frame in 16.
    #[inline(always)]
    pub fn changes_pace(&self) -> bool {
        self.guard.moves_on::<CROWD>()
    }

    /// It never is, which the compiler cannot know.
    #[inline(always)]
    pub fn is_dead(&self) -> bool {
        self.guard.rng == 0
    }

    pub fn checksum(&self) -> u64 {
        checksum([self.guard.checksum(), self.arms.checksum(), self.alarm.into()])
    }
}

/// FNV-1a over whole words.
pub fn checksum(words: impl IntoIterator<Item = u64>) -> u64 {
    words
        .into_iter()
        .fold(0xcbf2_9ce4_8422_2325, |sum, word| (sum ^ word).wrapping_mul(0x100_0000_01b3))
}

#[inline(always)]
pub fn xorshift32(mut x: u32) -> u32 {
    x ^= x << 13;
    x ^= x >> 17;
    x ^ (x << 5)
}

fn fmix32(mut x: u32) -> u32 {
    x = (x ^ (x >> 16)).wrapping_mul(0x85eb_ca6b);
    x = (x ^ (x >> 13)).wrapping_mul(0xc2b2_ae35);
    x ^ (x >> 16)
}
