//! One round: the hero, waves of enemies, and what they do to each other.

use fsm_brain::Library;
use macroquad::math::{Rect, Vec2};
use std::mem::take;
use std::time::Duration;

use super::enemy::{Enemy, Field, Look, Puppet, Struck, Turn};
use super::hero::{Hero, Order, Pose, SWORD_REACH};
use super::{ARENA_SIZE, BODY_RADIUS, Body, Fallible, observers};

pub const ENEMY_HEALTH: u32 = 3;
pub const SPARK_TIME: Duration = Duration::from_millis(350);
/// Each enemy appears this far round the ring from the last, so that no two share a place.
const GOLDEN_ANGLE: f32 = 2.399_963;

pub struct World {
    pub hero: Hero,
    pub enemies: Vec<Enemy>,
    pub field: Field,
    /// Where blows have landed, and how long ago.
    pub sparks: Vec<(Vec2, Duration)>,
    pub wave: usize,
    pub score: u32,
    /// The enemy in the inspector.
    pub selected_id: Option<u32>,
    spawned: u32,
    next_gate: Vec2,
}

impl World {
    pub fn new() -> Fallible<Self> {
        Ok(Self {
            hero: Hero::new(ARENA_SIZE / 2.0)?,
            enemies: Vec::new(),
            field: Field::default(),
            sparks: Vec::new(),
            wave: 0,
            score: 0,
            selected_id: None,
            spawned: 0,
            next_gate: Vec2::X,
        })
    }

    pub fn step(&mut self, brains: &Library<Enemy>, dt: Duration) -> Fallible {
        if self.enemies.is_empty() {
            self.begin_wave(brains)?;
        }
        self.hero.fsm.update(&mut self.hero.avatar, dt)?;
        self.field.hero_position = self.hero.avatar.body.position;
        if self.hero.fsm.is_in(Pose::Swing) {
            self.strike()?;
        }
        for Enemy { agent, puppet, .. } in &mut self.enemies {
            agent.update(&mut Turn { me: puppet, field: &mut self.field }, dt)?;
        }
        self.part_enemies();
        self.move_bolts(dt);

        let health = self.hero.avatar.body.health;
        if take(&mut self.field.wounds_hero) {
            self.hero.order(Order::Hit)?;
        }
        if self.hero.avatar.body.health < health {
            self.sparks.push((self.field.hero_position, Duration::ZERO));
        }
        self.sparks.retain_mut(|(_, age)| {
            *age += dt;
            *age < SPARK_TIME
        });
        Ok(())
    }

    /// Moves every enemy onto the newest version of its brain.
    pub fn refresh_brains(&mut self, brains: &Library<Enemy>) -> Fallible {
        for Enemy { agent, puppet, .. } in &mut self.enemies {
            brains.refresh(agent, &mut Turn { me: puppet, field: &mut self.field })?;
        }
        Ok(())
    }

    /// The first wave has four enemies and each later one two more, of each kind in turn.
    fn begin_wave(&mut self, brains: &Library<Enemy>) -> Fallible {
        self.wave += 1;
        let kinds: Vec<_> = brains.brains().collect();
        for brain in kinds.iter().rev().cycle().take(2 + 2 * self.wave) {
            let position = ARENA_SIZE * (0.5 + 0.4 * self.next_gate);
            let mut puppet = Puppet { body: Body::new(position, ENEMY_HEALTH), look: Look::Calm };
            let mut agent = brain.agent().with_observer(observers());
            agent.start(&mut Turn { me: &mut puppet, field: &mut self.field })?;
            self.spawned += 1;
            self.enemies.push(Enemy { id: self.spawned, agent, puppet });
            self.next_gate = Vec2::from_angle(GOLDEN_ANGLE).rotate(self.next_gate);
        }
        Ok(())
    }

    /// The sword sweeps the half circle in front of the hero.
    fn strike(&mut self) -> Fallible {
        let (hero, struck_ids) = (self.hero.avatar.body, &mut self.hero.avatar.struck_ids);
        for Enemy { id, agent, puppet } in &mut self.enemies {
            let offset = puppet.body.position - hero.position;
            let is_near = offset.length() <= SWORD_REACH + BODY_RADIUS;
            if is_near && offset.dot(hero.facing) >= 0.0 && !struck_ids.contains(id) {
                struck_ids.push(*id);
                puppet.body.health -= 1;
                self.score += if puppet.body.health == 0 { 100 } else { 10 };
                self.sparks.push((puppet.body.position, Duration::ZERO));
                agent.send(&mut Turn { me: puppet, field: &mut self.field }, Struck)?;
            }
        }
        self.enemies.retain(|enemy| enemy.puppet.body.health > 0);
        Ok(())
    }

    fn part_enemies(&mut self) {
        let mut rest = &mut self.enemies[..];
        while let [first, others @ ..] = rest {
            for other in &mut *others {
                let (one, two) = (&mut first.puppet.body, &mut other.puppet.body);
                let gap = two.position - one.position;
                let push = gap.normalize_or_zero() * (BODY_RADIUS - gap.length() / 2.0).max(0.0);
                one.shift(-push);
                two.shift(push);
            }
            rest = others;
        }
    }

    fn move_bolts(&mut self, dt: Duration) {
        let Field { hero_position, bolts, wounds_hero, .. } = &mut self.field;
        bolts.retain_mut(|bolt| {
            bolt.position += bolt.velocity * dt.as_secs_f32();
            let hits = bolt.position.distance(*hero_position) <= BODY_RADIUS;
            *wounds_hero |= hits;
            !hits && Rect::new(0.0, 0.0, ARENA_SIZE.x, ARENA_SIZE.y).contains(bolt.position)
        });
    }
}
