//! A villager: a day and a mood in two layers, and a craft that is a machine of its own.

use fsm_core::prelude::*;
use std::time::Duration;

const SECOND: Duration = Duration::from_secs(1);

pub struct Person {
    pub hour: f32,
    pub pace: Duration,
    pub is_clumsy: bool,
}

impl Person {
    fn is_day(&self) -> bool {
        (7.0..19.0).contains(&self.hour)
    }
}

#[derive(Clone, Copy, Debug)]
pub enum News {
    Gossip,
    Insult,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(context = Person, message = News, parallel, state = ())]
#[rustfmt::skip]
pub enum Villager {
    Day,
        #[fsm(parent = Day, when(Person::is_day => Out))]
        Home,
        #[fsm(parent = Day, when(|it| !it.is_day() => Home), on(News::Gossip => push(Chat)))]
        Out,
            #[fsm(parent = Out, state = SubMachine::<Villager, Craft>::new(|it| it), done = Rest)]
            Work,
            #[fsm(parent = Out, after(|it| it.pace => Work))]
            Rest,
        #[fsm(parent = Day, after(2 * SECOND => pop()), cooldown = 6 * SECOND)]
        Chat,
    Mood,
        #[fsm(parent = Mood, on(News::Insult => Sulking))]
        Content,
        #[fsm(parent = Mood, after(4 * SECOND => Content), on(News::Gossip => Content))]
        Sulking,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(context = Person)]
enum Craft {
    #[fsm(state = (), after(|it| it.pace => Make))]
    Fetch,
    #[fsm(state = Sequence::<Craft>::new().wait(2 * SECOND).run(finish_piece))]
    Make,
}

fn finish_piece(person: &mut Person, fsm: &mut FsmControl<Craft>) {
    if std::mem::take(&mut person.is_clumsy) {
        fsm.fail("the pot has cracked");
    }
    fsm.stop();
}
