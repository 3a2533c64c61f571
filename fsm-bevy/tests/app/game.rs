//! A hero whose hooks write a journal, and an app whose frames take 100 ms.

use std::sync::Mutex;
use std::time::Duration;

use bevy_app::{Plugins, prelude::*};
use bevy_ecs::entity::MapEntities;
use bevy_ecs::prelude::*;
use bevy_reflect::Reflect;
use bevy_time::{TimePlugin, TimeUpdateStrategy, prelude::*};
use fsm_bevy::prelude::*;
use serde::{Deserialize, Serialize};

pub const FRAME: Duration = Duration::from_millis(100);

#[derive(Component, Clone, Default, Reflect)]
#[reflect(Component)]
pub struct Health(pub u32);

#[derive(Resource, Default)]
pub struct Journal(pub Vec<String>);

#[derive(Component, Clone, Debug, PartialEq)]
pub struct Clip(pub &'static str);

#[derive(Component, Clone, Reflect)]
#[reflect(Component)]
pub struct Hitbox;

/// A way to disable an entity that Bevy does not know by itself.
#[derive(Component, Clone)]
pub struct Pooled;

#[derive(Clone, Debug, Serialize, Deserialize, MapEntities)]
pub enum Input {
    Swing,
    Stun,
    Wake,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(context = Ctx<'_, &'static mut Health, ResMut<'static, Journal>>, message = Input, unsaved)]
#[fsm(when(|ctx| ctx.me.0 == 0 => Dead), on(Input::Stun => push(Stunned)))]
pub enum Hero {
    #[fsm(state = noting("Ready"), on(Input::Swing => Attack))]
    Ready,
    #[fsm(state = noting("Attack"), on(Input::Swing => Attack), after(3 * FRAME => Ready))]
    Attack,
    #[fsm(state = noting("Stunned"), on(Input::Wake => pop()), on(Input::Swing => push(Attack)))]
    Stunned,
    #[fsm(state = noting("Dead"))]
    Dead,
}

fn noting(name: &'static str) -> FnState<Hero> {
    FnState::<Hero>::new()
        .enter(move |ctx, _| ctx.world.0.push(format!("+{name}")))
        .exit(move |ctx, _| ctx.world.0.push(format!("-{name}")))
}

pub fn showing() -> FsmPlugin<Hero> {
    FsmPlugin::new()
        .marker(Hero::Ready, Clip("ready"))
        .marker(Hero::Attack, Clip("attack"))
        .child(Hero::Attack, Hitbox)
}

pub struct Game(pub App);

impl Game {
    /// Each frame has two fixed steps.
    pub fn new<M>(plugins: impl Plugins<M>) -> Self {
        _ = log::set_logger(&Logger).map(|()| log::set_max_level(log::LevelFilter::Warn));
        let mut app = App::new();
        app.add_plugins((TaskPoolPlugin::default(), TimePlugin))
            .insert_resource(TimeUpdateStrategy::ManualDuration(FRAME))
            .insert_resource(Time::<Fixed>::from_duration(FRAME / 2))
            .init_resource::<Journal>()
            .register_type::<Health>()
            .register_type::<Hitbox>()
            .register_type::<ChildOf>()
            .register_type::<Children>()
            .add_plugins(plugins);
        app.world_mut().register_disabling_component::<Pooled>();
        // Bevy's first frame takes no time.
        app.update();
        Self(app)
    }

    pub fn world(&mut self) -> &mut World {
        self.0.world_mut()
    }

    pub fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.world().spawn(bundle).id()
    }

    pub fn hero(&mut self) -> Entity {
        self.spawn((Machine::<Hero>::default(), Health(3)))
    }

    pub fn frames(&mut self, count: u32) -> &mut Self {
        (0..count).for_each(|_| self.0.update());
        self
    }

    /// A frame in which no time passes.
    pub fn still_frame(&mut self) -> &mut Self {
        self.pause().frames(1).world().resource_mut::<Time<Virtual>>().unpause();
        self
    }

    pub fn command(&mut self, give: impl FnOnce(&mut Commands)) -> &mut Self {
        give(&mut self.world().commands());
        self.world().flush();
        self
    }

    pub fn send(&mut self, entity: Entity, message: impl Send + Sync + 'static) -> &mut Self {
        self.command(|commands| commands.send(entity, message))
    }

    /// Has the journal note the events of `E`, other than `Activated`.
    pub fn listen<E: FsmEnum>(&mut self) -> &mut Self {
        macro_rules! note {
            ($($event:ident: $text:expr,)*) => {$(
                self.0.add_observer(|it: On<$event<E>>, mut journal: ResMut<Journal>| {
                    journal.0.push(($text)(&*it));
                });
            )*};
        }
        note! {
            Entered: |it: &Entered<E>| format!("entered:{}", it.name()),
            Exited: |it: &Exited<E>| format!("exited:{}", it.name()),
            Paused: |it: &Paused<E>| format!("paused:{}", it.name()),
            Resumed: |it: &Resumed<E>| format!("resumed:{}", it.name()),
            Restored: |it: &Restored<E>| format!("restored:{}", it.names().collect::<Vec<_>>().join(",")),
        }
        self
    }

    pub fn forget_journal(&mut self) -> &mut Self {
        self.world().resource_mut::<Journal>().0.clear();
        self
    }

    pub fn pause(&mut self) -> &mut Self {
        self.world().resource_mut::<Time<Virtual>>().pause();
        self
    }

    pub fn count<C: Component>(&mut self) -> usize {
        self.world().query::<&C>().iter(self.0.world()).count()
    }

    /// Asserts the journal, separated by spaces, and clears it.
    #[track_caller]
    pub fn noted(&mut self, expected: &str) -> &mut Self {
        assert_eq!(
            std::mem::take(&mut self.world().resource_mut::<Journal>().0).join(" "),
            expected
        );
        self
    }

    #[track_caller]
    pub fn shows(
        &mut self,
        entity: Entity,
        clip: Option<&'static str>,
        hitboxes: usize,
    ) -> &mut Self {
        assert_eq!(
            (self.world().get(entity).cloned(), self.count::<Hitbox>()),
            (clip.map(Clip), hitboxes)
        );
        self
    }
}

static LOG: Mutex<Vec<String>> = Mutex::new(Vec::new());

struct Logger;

impl log::Log for Logger {
    fn enabled(&self, _: &log::Metadata<'_>) -> bool {
        true
    }

    fn log(&self, record: &log::Record<'_>) {
        LOG.lock().unwrap().push(record.args().to_string());
    }

    fn flush(&self) {}
}

/// Asserts that one line of the log has `words`, and gives it.
#[track_caller]
pub fn logged_once(words: &str) -> String {
    let mut lines = logged(words);
    assert_eq!(lines.len(), 1, "{lines:?}");
    lines.remove(0)
}

/// All tests share the log, so each looks for words that are its own.
pub fn logged(words: &str) -> Vec<String> {
    LOG.lock().unwrap().iter().filter(|line| line.contains(words)).cloned().collect()
}
