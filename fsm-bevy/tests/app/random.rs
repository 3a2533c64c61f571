//! Hooks and observers do things at random. Observers must hear what the hooks did, and the world must show it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, MutexGuard};

use bevy_ecs::entity::EntityCloner;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use fsm_bevy::VisitChild;
use fsm_bevy::prelude::*;

use crate::game::{FRAME, Game, Pooled};

const SEEDS: u64 = 30;
const STEPS: u32 = 80;

#[derive(Clone, Copy, Debug)]
enum Blow {
    Swing,
    Parry,
    Stun,
    Wake,
    Rest,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, FsmKey)]
#[fsm(context = Ctx<'_, (), Res<'static, Shared>>, message = Blow, state = Noting)]
#[fsm(on(Blow::Swing => Attack), on(Blow::Stun => push(Stunned)), on(Blow::Rest => reset(Idle)))]
enum Duel {
    #[fsm(after(2 * FRAME => Attack))]
    Idle,
    #[fsm(state = Noting, on(Blow::Parry => Block), on(Blow::Wake => pop()))]
    Fight,
    #[fsm(parent = Fight, after(FRAME => Block))]
    Attack,
    #[fsm(parent = Fight, after(2 * FRAME => Idle))]
    Block,
    #[fsm(on(Blow::Wake => pop()), on(Blow::Parry => push(Attack)))]
    Stunned,
}

#[derive(Component, Clone)]
struct Busy;

#[derive(Component, Clone, Copy, Debug, PartialEq)]
struct Pose(Duel);

#[derive(Component)]
struct Prop {
    owner: Entity,
    state: Duel,
}

type Log = BTreeMap<Entity, Vec<String>>;

struct Play {
    dice: fastrand::Rng,
    /// How many more things may be done in this step.
    fuel: u32,
    entities: Vec<Entity>,
    happened: Log,
    heard: Log,
    /// What an observer of `Activated` takes to be active.
    believed: BTreeMap<Entity, BTreeSet<Duel>>,
    /// Loaded or cloned with their children, so that they are shown by the end of the frame.
    unsettled: BTreeSet<Entity>,
}

#[derive(Resource, Clone)]
struct Shared(Arc<Mutex<Play>>);

struct Noting;

type Context<'a> = <Duel as FsmKey>::Context<'a>;

macro_rules! noting {
    ($($hook:ident: $word:literal,)*) => {
        impl FsmState<Duel> for Noting {$(
            fn $hook(&mut self, ctx: &mut Context<'_>, fsm: &mut FsmControl<Duel>) {
                let line = format!("{} {:?}", $word, fsm.own_state().unwrap());
                let mut play = ctx.world.play();
                add(&mut play.happened, ctx.entity, line);
                play.perhaps_act(&mut ctx.commands, ctx.entity);
            }
        )*}
    };
}

noting! { on_enter: "enter", on_exit: "exit", on_pause: "pause", on_resume: "resume", }

/// Of several loads in a row, only the last is told.
fn add(log: &mut Log, entity: Entity, line: String) {
    let lines = log.entry(entity).or_default();
    if line != "restore" || lines.last() != Some(&line) {
        lines.push(line);
    }
}

impl Shared {
    fn play(&self) -> MutexGuard<'_, Play> {
        self.0.lock().unwrap()
    }

    fn of(world: &World) -> Self {
        world.resource::<Self>().clone()
    }
}

impl Play {
    fn perhaps_act(&mut self, commands: &mut Commands, own: Entity) {
        if self.fuel > 0 && self.dice.u8(..3) == 0 {
            let target = if self.dice.bool() { own } else { self.anyone() };
            self.act(commands, target);
        }
    }

    fn anyone(&mut self) -> Entity {
        *self.dice.choice(self.entities.iter().rev().take(6)).unwrap()
    }

    fn act(&mut self, commands: &mut Commands, target: Entity) {
        let blows = [Blow::Swing, Blow::Parry, Blow::Stun, Blow::Wake, Blow::Rest];
        let (blow, other) = (self.dice.choice(blows).unwrap(), self.anyone());
        self.fuel -= 1;
        match self.dice.u8(..24) {
            0 | 1 => self.entities.push(commands.spawn(Machine::<Duel>::default()).id()),
            2 => commands.entity(target).try_despawn(),
            3 => _ = commands.entity(target).try_insert(Machine::<Duel>::default()),
            4 => _ = commands.entity(target).try_remove::<Machine<Duel>>(),
            5 => _ = commands.entity(target).try_insert(Disabled),
            6 => _ = commands.entity(target).try_insert(Pooled),
            7..=9 => _ = commands.entity(target).try_remove::<(Disabled, Pooled)>(),
            kind @ (10 | 11) => commands.queue(move |it: &mut World| clone(it, target, kind == 11)),
            12 => commands.queue(move |world: &mut World| load(world, other, target)),
            13 => commands.send_after(target, blow, FRAME),
            14 => commands
                .call(target, |fsm: &mut Manager<Duel>, ctx| fsm.push_state(ctx, Duel::Attack)),
            _ => commands.send(target, blow),
        }
    }
}

fn whole_save(world: &World, entity: Entity) -> Option<Save<Duel>> {
    let machine = world.get::<Machine<Duel>>(entity).filter(|it| it.is_running())?;
    Some(machine.save()).filter(|it| it.check().is_ok())
}

fn clone(world: &mut World, source: Entity, is_linked: bool) {
    if whole_save(world, source).is_none() {
        return;
    }
    let (shared, copy) = (Shared::of(world), world.spawn_empty().id());
    let mut play = shared.play();
    play.entities.push(copy);
    play.unsettled.extend(is_linked.then_some(copy));
    add(&mut play.happened, copy, "restore".into());
    // Bevy's cloner panics if an observer despawns what it has yet to clone.
    let withheld = if is_linked { std::mem::take(&mut play.fuel) } else { 0 };
    drop(play);
    EntityCloner::build_opt_out(world).linked_cloning(is_linked).clone_entity(source, copy);
    shared.play().fuel += withheld;
}

fn load(world: &mut World, from: Entity, into: Entity) {
    let shared = Shared::of(world);
    if let Some((save, mut machine)) =
        whole_save(world, from).zip(world.get_mut::<Machine<Duel>>(into))
    {
        machine.load(&save).unwrap();
        let mut play = shared.play();
        play.unsettled.insert(into);
        add(&mut play.happened, into, "restore".into());
    }
}

fn game(plugin: FsmPlugin<Duel>, seed: u64) -> (Game, Shared) {
    let prop = |state| {
        move |child: &mut EntityWorldMut| {
            let owner = child.get::<ChildOf>().unwrap().parent();
            child.insert(Prop { owner, state });
        }
    };
    let plugin = plugin
        .active_states()
        .marker(Duel::Fight, (Busy, Pose(Duel::Fight)))
        .marker(Duel::Attack, Pose(Duel::Attack))
        .marker(Duel::Stunned, Busy)
        .child_with(Duel::Attack, prop(Duel::Attack))
        .child_with(Duel::Stunned, prop(Duel::Stunned));
    let shared = Shared(Arc::new(Mutex::new(Play {
        dice: fastrand::Rng::with_seed(seed),
        fuel: 0,
        entities: Vec::new(),
        happened: Log::new(),
        heard: Log::new(),
        believed: BTreeMap::new(),
        unsettled: BTreeSet::new(),
    })));
    let mut game = Game::new(plugin);
    game.0.insert_resource(shared.clone());
    macro_rules! observe {
        ($($event:ty: |$it:ident, $believed:ident| $line:expr;)*) => {$(
            game.0.add_observer(|$it: On<$event>, shared: Res<Shared>, mut commands: Commands| {
                let mut play = shared.play();
                let $believed = play.believed.entry($it.entity).or_default();
                if let Some(line) = $line {
                    add(&mut play.heard, $it.entity, line);
                }
                play.perhaps_act(&mut commands, $it.entity);
            });
        )*};
    }
    observe! {
        Entered<Duel>: |it, _believed| Some(format!("enter {:?}", it.state));
        Resumed<Duel>: |it, _believed| Some(format!("resume {:?}", it.state));
        Exited<Duel>: |it, believed| (believed.remove(&it.state), Some(format!("exit {:?}", it.state))).1;
        Paused<Duel>: |it, believed| (believed.remove(&it.state), Some(format!("pause {:?}", it.state))).1;
        Restored<Duel>: |it, believed| (believed.clear(), Some("restore".into())).1;
        Activated<Duel>: |it, believed| (believed.insert(it.state), None).1;
        Insert<Pose>: |it, _believed| None;
        Remove<Busy>: |it, _believed| None;
    }
    let first = [(); 3].map(|()| game.spawn(Machine::<Duel>::default()));
    shared.play().entities.extend(first);
    (game, shared)
}

/// Markers, children and `ActiveStates` agree with each machine, or with there being none.
fn check_the_world(world: &mut World, play: &Play, place: &str) {
    let props: Vec<_> = world.query::<&Prop>().iter(world).map(|it| (it.owner, it.state)).collect();
    for &id in play.entities.iter().filter(|it| !play.unsettled.contains(it)) {
        let mut own: Vec<_> = props.iter().filter(|it| it.0 == id).map(|it| it.1).collect();
        own.sort();
        let entity = world.get_entity(id).ok();
        let machine = entity.and_then(|it| it.get::<Machine<Duel>>());
        let active: Vec<_> = machine.into_iter().flat_map(|it| it.active_states()).collect();
        let paused = machine.into_iter().flat_map(|it| it.paused_states());
        let mut visits: Vec<_> = paused.chain(active.iter().copied()).collect();
        visits.retain(|it| matches!(it, Duel::Attack | Duel::Stunned));
        visits.sort();
        assert_eq!(own, visits, "the children of {id}, {place}");

        let Some(entity) = entity else { continue };
        let pose = [Duel::Attack, Duel::Fight].into_iter().find(|it| active.contains(it));
        let is_busy = pose.is_some() || active.contains(&Duel::Stunned);
        let markers = (entity.get::<Pose>().copied(), entity.contains::<Busy>());
        assert_eq!(markers, (pose.map(Pose), is_busy), "the markers of {id}, {place}");
        let names = entity.get::<ActiveStates<Duel>>().into_iter().flat_map(ActiveStates::names);
        let expected: Vec<_> = active.iter().map(|it| format!("{it:?}")).collect();
        assert_eq!(names.collect::<Vec<_>>(), expected, "the states of {id}, {place}");
    }
    if play.unsettled.is_empty() {
        assert_eq!(world.query::<&VisitChild>().iter(world).count(), props.len(), "{place}");
    }
}

/// After a frame, observers have heard all.
fn check_the_events(world: &World, play: &Play, place: &str) {
    for id in &play.entities {
        assert_eq!(play.heard.get(id), play.happened.get(id), "the events of {id}, {place}");
        let active = world.get::<Machine<Duel>>(*id).into_iter().flat_map(|it| it.active_states());
        let believed = play.believed.get(id).cloned().unwrap_or_default();
        assert_eq!(believed, active.collect(), "the activations of {id}, {place}");
    }
}

fn play(plugin: fn() -> FsmPlugin<Duel>) {
    let mut events = 0;
    for seed in 0..SEEDS {
        let (mut game, shared) = game(plugin(), seed);
        for step in 0..STEPS {
            let place = format!("at step {step} of seed {seed}");
            let kind = shared.play().dice.u8(..6);
            shared.play().fuel = if kind == 0 { 0 } else { 8 };
            if kind < 2 {
                game.frames(1);
            } else {
                game.command(|commands| {
                    let mut play = shared.play();
                    let target = play.anyone();
                    play.act(commands, target);
                });
            }
            if kind == 0 {
                shared.play().unsettled.clear();
                check_the_events(game.world(), &shared.play(), &place);
            }
            check_the_world(game.world(), &shared.play(), &place);
        }
        events += shared.play().heard.values().map(Vec::len).sum::<usize>();
    }
    assert!(events > 5_000, "only {events} events were compared");
}

#[test]
fn in_turn() {
    play(FsmPlugin::new);
}

#[test]
fn in_parallel() {
    play(|| FsmPlugin::new().parallel());
}
