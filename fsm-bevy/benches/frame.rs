//! A frame of 10,000 entities, of which a tenth switch, beside a system that is written by hand.

#![allow(missing_docs, clippy::needless_pass_by_value, reason = "it is a Bevy program")]

use std::time::{Duration, Instant};

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{Schedules, SingleThreadedExecutor};
use bevy_time::{TimePlugin, TimeUpdateStrategy, prelude::*};
use fsm_bevy::prelude::*;

const ENTITIES: u32 = 10_000;
const ROUNDS: u32 = 400;
const FRAMES: u32 = 5;

#[derive(Component)]
struct Work {
    rng: u32,
    /// It switches when its random number is a multiple of ten below this.
    limit: u32,
    score: u64,
    entries: u32,
}

#[derive(Component, Clone)]
#[component(storage = "SparseSet")]
struct Marked<const STATE: u64>;

impl Work {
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
        #[fsm(context = $context)]
        enum $name {
            #[fsm(state = Step::<1>)]
            A,
            #[fsm(state = Step::<2>)]
            B,
            #[fsm(state = Step::<3>)]
            C,
            #[fsm(state = Step::<4>)]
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

ring!(Driven, Ctx<'_, &'static mut Work>, |ctx| ctx.me);
ring!(ByHand, Work, |work| work);

#[derive(Component)]
struct Handmade(FsmManager<ByHand>);

fn update(mut machines: Query<(&mut Handmade, &mut Work)>, time: Res<Time>) -> Result {
    for (mut machine, mut work) in &mut machines {
        machine.0.update(&mut work, time.delta())?;
    }
    Ok(())
}

fn fixed_update(mut machines: Query<(&mut Handmade, &mut Work)>, time: Res<Time>) -> Result {
    for (mut machine, mut work) in &mut machines {
        machine.0.fixed_update(&mut work, time.delta())?;
    }
    Ok(())
}

fn late_update(mut machines: Query<(&mut Handmade, &mut Work)>, time: Res<Time>) -> Result {
    for (mut machine, mut work) in &mut machines {
        machine.0.late_update(&mut work, time.delta())?;
    }
    Ok(())
}

fn lean() -> FsmPlugin<Driven> {
    FsmPlugin::new().without_fixed_update().without_late_update()
}

/// A name, the row that it is compared with, and how its app is set up.
type Case = (&'static str, usize, fn(&mut App) -> &mut App);

const CASES: [Case; 7] = [
    ("by hand, update", 0, |app| app.add_systems(Update, update)),
    ("plugin, update", 0, |app| app.add_plugins(lean())),
    ("  with an observer", 0, |app| {
        app.add_plugins(lean()).add_observer(|_: On<Entered<Driven>>| {})
    }),
    ("  with ActiveStates", 0, |app| app.add_plugins(lean().active_states())),
    ("  with four markers", 0, |app| {
        let two = lean().marker(Driven::A, Marked::<1>).marker(Driven::B, Marked::<2>);
        app.add_plugins(two.marker(Driven::C, Marked::<3>).marker(Driven::D, Marked::<4>))
    }),
    ("by hand, all three passes", 5, |app| {
        app.add_systems(Update, update)
            .add_systems(FixedUpdate, fixed_update)
            .add_systems(PostUpdate, late_update)
    }),
    ("plugin, all three passes", 5, |app| app.add_plugins(FsmPlugin::<Driven>::new())),
];

/// Each frame has one fixed step.
fn app(set_up: fn(&mut App) -> &mut App, limit: u32) -> App {
    let (mut app, frame) = (App::new(), Duration::from_millis(16));
    set_up(app.add_plugins(TimePlugin))
        .insert_resource(TimeUpdateStrategy::ManualDuration(frame))
        .insert_resource(Time::<Fixed>::from_duration(frame));
    for (_, schedule) in app.world_mut().resource_mut::<Schedules>().iter_mut() {
        schedule.set_executor(SingleThreadedExecutor::new());
    }
    for number in 1..=ENTITIES {
        let mut work =
            Work { rng: number.wrapping_mul(2_654_435_761) | 1, limit, score: 0, entries: 0 };
        if app.is_plugin_added::<FsmPlugin<Driven>>() {
            app.world_mut().spawn((Machine::<Driven>::default(), work));
        } else {
            let mut fsm = FsmManager::new();
            fsm.start(&mut work).expect("every state is registered");
            app.world_mut().spawn((Handmade(fsm), work));
        }
    }
    app
}

/// The fastest frame of each case, in microseconds, and its allocations. The cases take turns.
fn measure(limit: u32) -> [(f64, u64); CASES.len()] {
    let mut apps = CASES.map(|case| (app(case.2, limit), f64::INFINITY));
    for _ in 0..ROUNDS {
        for (app, best) in &mut apps {
            app.update();
            let start = Instant::now();
            (0..FRAMES).for_each(|_| app.update());
            *best = best.min(start.elapsed().as_secs_f64() * 1e6 / f64::from(FRAMES));
        }
    }
    let sums = apps.each_mut().map(|(app, _)| {
        let world = app.world_mut();
        world.query::<&Work>().iter(world).map(|it| it.score + u64::from(it.entries)).sum::<u64>()
    });
    assert!(sums.iter().all(|&it| it == sums[0]), "the cases did different work: {sums:?}");
    apps.map(|(mut app, best)| (best, allocation_counter::measure(|| app.update()).count_total))
}

fn main() {
    let [busy, quiet] = [u32::MAX, 0].map(measure);
    println!(
        "µs a frame, 10,000 entities    {:>20}{:>20}{:>20}",
        "a tenth switch", "none does", "quiet allocations"
    );
    for (row, (name, baseline, _)) in CASES.into_iter().enumerate() {
        let cell = |rows: &[(f64, u64)]| {
            format!("{:>12.0} {:>6.2}x", rows[row].0, rows[row].0 / rows[baseline].0)
        };
        println!("  {name:29}{}{}{:>20}", cell(&busy), cell(&quiet), quiet[row].1);
    }
}
