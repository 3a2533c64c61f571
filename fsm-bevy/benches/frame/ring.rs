//! A ring of four states, and what a game does with it: through the plugin, and by hand.

use bevy_ecs::prelude::*;
use bevy_time::prelude::*;
use fsm_bevy::prelude::*;

#[derive(Component)]
pub struct Work {
    rng: u32,
    /// It switches when its random number is a multiple of ten below this.
    limit: u32,
    score: u64,
    entries: u32,
}

impl Work {
    pub fn new(number: u32, limit: u32) -> Self {
        Self { rng: number.wrapping_mul(2_654_435_761) | 1, limit, score: 0, entries: 0 }
    }

    pub fn checksum(&self) -> u64 {
        self.score + u64::from(self.entries)
    }

    fn step(&mut self, state: u64) -> bool {
        self.rng ^= self.rng << 13;
        self.rng ^= self.rng >> 17;
        self.rng ^= self.rng << 5;
        self.score += state;
        self.rng.is_multiple_of(10) && self.rng < self.limit
    }
}

/// The same ring of four states, with a context from the plugin and with a bare one.
macro_rules! ring {
    ($name:ident, $context:ty, |$ctx:ident| $work:expr) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
        #[fsm(context = $context, message = Next)]
        pub enum $name {
            #[fsm(state = Step::<1>, on(Next => B))]
            A,
            #[fsm(state = Step::<2>, on(Next => C))]
            B,
            #[fsm(state = Step::<3>, on(Next => D))]
            C,
            #[fsm(state = Step::<4>, on(Next => A))]
            D,
        }

        impl<const STATE: u64> FsmState<$name> for Step<STATE> {
            fn on_enter(&mut self, $ctx: &mut $context, _: &mut FsmControl<$name>) {
                $work.entries += 1;
            }

            fn on_update(&mut self, $ctx: &mut $context, fsm: &mut FsmControl<$name>) {
                if $work.step(STATE) {
                    fsm.set_current_state(match STATE {
                        1 => $name::B,
                        2 => $name::C,
                        3 => $name::D,
                        _ => $name::A,
                    });
                }
            }
        }
    };
}

struct Step<const STATE: u64>;

pub struct Next;

ring!(Driven, Ctx<'_, &'static mut Work>, |ctx| ctx.me);
ring!(ByHand, Work, |work| work);

#[derive(Component)]
pub struct Handmade(FsmManager<ByHand>);

pub fn update(mut machines: Query<(&mut Handmade, &mut Work)>, time: Res<Time>) -> Result {
    for (mut machine, mut work) in &mut machines {
        machine.0.update(&mut work, time.delta())?;
    }
    Ok(())
}

pub fn fixed_update(mut machines: Query<(&mut Handmade, &mut Work)>, time: Res<Time>) -> Result {
    for (mut machine, mut work) in &mut machines {
        machine.0.fixed_update(&mut work, time.delta())?;
    }
    Ok(())
}

pub fn late_update(mut machines: Query<(&mut Handmade, &mut Work)>, time: Res<Time>) -> Result {
    for (mut machine, mut work) in &mut machines {
        machine.0.late_update(&mut work, time.delta())?;
    }
    Ok(())
}

/// What differs between the plugin's machine and the one that is driven by hand.
pub struct Verbs {
    pub spawn: fn(&mut Commands, Work) -> Entity,
    pub send: fn(&mut Commands, Entity),
    pub despawn: fn(&mut Commands, Entity),
}

pub const PLUGIN: Verbs = Verbs {
    spawn: |commands, work| commands.spawn((Machine::<Driven>::default(), work)).id(),
    send: |commands, entity| commands.send(entity, Next),
    despawn: |commands, entity| commands.entity(entity).despawn(),
};

pub const BY_HAND: Verbs = Verbs {
    spawn: |commands, mut work| {
        let mut fsm = FsmManager::new();
        fsm.start(&mut work).expect("every state is registered");
        commands.spawn((Handmade(fsm), work)).id()
    },
    send: |commands, entity| {
        commands.entity(entity).queue(|mut entity: EntityWorldMut| -> Result {
            let (mut fsm, mut work) = entity.get_components_mut::<(&mut Handmade, &mut Work)>()?;
            Ok(fsm.0.send(&mut work, Next).map(drop)?)
        });
    },
    despawn: |commands, entity| {
        commands.entity(entity).queue(|mut entity: EntityWorldMut| -> Result {
            let (mut fsm, mut work) = entity.get_components_mut::<(&mut Handmade, &mut Work)>()?;
            fsm.0.stop(&mut work)?;
            entity.despawn();
            Ok(())
        });
    },
};
