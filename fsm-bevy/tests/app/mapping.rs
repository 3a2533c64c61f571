//! The entities that a machine holds, in a load that gives them new ids.

use bevy_ecs::entity::{EntityHashMap, MapEntities};
use bevy_ecs::prelude::*;
use fsm_bevy::prelude::*;
use fsm_bevy::{EcsEnum, ReflectedEnum};
use fsm_core::save::{Restorer, Saver};
use serde::{Deserialize, Serialize};

use crate::game::{FRAME, Game, Health, Journal};
use crate::scene;

#[derive(Clone, Debug, Serialize, Deserialize, MapEntities)]
enum Order {
    Chase(#[entities] Entity),
    Guard(#[entities] Entity),
    Stop,
}

#[derive(Clone, Copy, Debug, PartialEq, FsmKey, MapEntities)]
#[fsm(context = Ctx<'_, (), (Query<'static, 'static, &'static Health>, ResMut<'static, Journal>)>)]
#[fsm(message = Order, state = (), global = Grudges::default())]
#[fsm(on(&Order::Chase(prey) => Chase { prey }), on(&Order::Guard(ward) => push(Guard { ward })))]
enum Hound {
    Idle,
    Chase {
        #[entities]
        prey: Entity,
    },
    #[fsm(on(Order::Stop => pop()))]
    Guard {
        #[entities]
        ward: Entity,
    },
}

/// Each entity that has ever been chased. On each update it notes the healths of all that the hound holds.
#[derive(Default)]
struct Grudges(Vec<Entity>);

type HoundCtx<'a> = <Hound as FsmEnum>::Context<'a>;

impl FsmState<Hound> for Grudges {
    fn on_update(&mut self, ctx: &mut HoundCtx<'_>, fsm: &mut FsmControl<Hound>) {
        let held = match fsm.current_state() {
            Some(Hound::Chase { prey }) if !self.0.contains(&prey) => return self.0.push(prey),
            Some(Hound::Chase { prey: it } | Hound::Guard { ward: it }) => it,
            _ => return,
        };
        let (healths, journal) = &mut ctx.world;
        let health = |&it: &Entity| healths.get(it).map_or("?".into(), |it| it.0.to_string());
        journal.0.push([held].iter().chain(&self.0).map(health).collect());
    }

    fn on_save(&self, save: &mut Saver) {
        save.put_mapped("grudges", &self.0);
    }

    fn on_restore(&mut self, save: &mut Restorer) {
        self.0 = save.get_mapped("grudges").unwrap_or_default();
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(context = HoundCtx<'_>, message = Order)]
enum Werewolf {
    #[fsm(state = SubMachine::<Werewolf, Hound>::new(|ctx| ctx).mapped())]
    Night,
}

trait Hunter: EcsEnum<Message = Order> + ReflectedEnum {}
impl Hunter for Hound {}
impl Hunter for Werewolf {}

/// It has a grudge against 1, a paused chase of 2, the ward 3, and a message on its way about 4.
fn hound<E: Hunter>() -> (Game, Entity, [Entity; 4]) {
    let mut game = Game::new(FsmPlugin::<E>::new().reflected());
    let others = [1, 2, 3, 4].map(|it| game.spawn(Health(it)));
    let hound = game.spawn(Machine::<E>::default());
    game.send(hound, Order::Chase(others[0])).frames(1).send(hound, Order::Chase(others[1]));
    game.send(hound, Order::Guard(others[2])).command(|it| {
        it.send_after(hound, Order::Stop, FRAME);
        it.send_after(hound, Order::Guard(others[3]), 3 * FRAME);
    });
    (game, hound, others)
}

const HUNT: &str = "31 212 412";

#[test]
fn the_entities_in_fields_messages_and_a_state_s_data_are_mapped_in_a_scene() {
    check_scene::<Hound>();
    check_scene::<Werewolf>();
}

fn check_scene<E: Hunter>() {
    let (mut old, ..) = hound::<E>();
    let mut game = Game::new(FsmPlugin::<E>::new().reflected());
    scene::read(game.world(), &scene::write(old.world()).unwrap());
    game.frames(4).noted(HUNT);
    old.frames(4).noted(HUNT);
}

#[test]
fn they_are_mapped_in_a_save_whether_or_not_it_has_been_written_and_in_a_running_machine() {
    check_saves::<Hound>();
    check_saves::<Werewolf>();
}

fn check_saves<E: Hunter>() {
    for way in 0..3 {
        let (mut game, hound, others) = hound::<E>();
        let mut map = EntityHashMap::default();
        for old in others {
            map.insert(old, game.world().entity_mut(old).clone_and_spawn());
            game.world().despawn(old);
        }
        let mut machine = game.world().get_mut::<Machine<E>>(hound).unwrap();
        let mut save = machine.save();
        if way == 1 {
            save = serde_json::from_value(serde_json::to_value(save).unwrap()).unwrap();
        }
        if way == 2 {
            MapEntities::map_entities(&mut *machine, &mut map);
        } else {
            save.map_entities(&mut map);
            machine.load(&save).unwrap();
        }
        game.frames(4).noted(HUNT);
    }
}

#[test]
fn a_clone_s_fields_follow_the_entities_that_are_cloned_with_it() {
    let (mut game, hound, [.., ward, _]) = hound::<Hound>();
    game.world().entity_mut(ward).insert(ChildOf(hound));
    let copy = game
        .world()
        .entity_mut(hound)
        .clone_and_spawn_with_opt_out(|it| _ = it.linked_cloning(true));
    let copy = game.world().entity(copy);
    let ward = copy.get::<Children>().unwrap()[0];
    assert!(copy.get::<Machine<Hound>>().unwrap().is_in(Hound::Guard { ward }));
}
