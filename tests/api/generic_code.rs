//! `local` keys, threads, and code that is generic over the key.

use std::cell::Cell;
use std::rc::Rc;

use crate::support::{Flat::*, *};

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(local, global = Tally(Rc::default()))]
enum Menu {
    Title,
    Options,
    Credits,
}

struct Tally(Rc<Cell<u32>>);

impl FsmState<Menu> for Tally {
    fn on_enter(&mut self, (): &mut (), _: &mut FsmControl<Menu>) {
        self.0.set(self.0.get() + 1);
    }
}

#[test]
fn a_local_key_takes_states_and_closures_that_are_not_send() {
    let count = Rc::new(Cell::new(0));
    let [first, second, third] = [(); 3].map(|()| count.clone());
    let mut fsm =
        FsmManager::from_map([(Menu::Title, BoxedState::new_local(Tally(first)))]).unwrap();
    let closures = FnState::<Menu>::extending(Tally(count.clone()))
        .enter(move |(), _| second.set(second.get() * 10));
    fsm.add_state(Menu::Options, closures).unwrap();
    fsm.add_state(
        Menu::Credits,
        Sequence::<Menu>::new().run(move |(), _| third.set(third.get() + 5)),
    )
    .unwrap();
    for key in [Menu::Title, Menu::Options, Menu::Credits] {
        fsm.set_current_state(&mut (), key).unwrap();
    }
    assert_eq!((count.get(), fsm.get_global_state::<Tally>().unwrap().0.get()), (25, 1));
}

#[test]
fn code_over_any_key_boxes_its_states() {
    fn start_anywhere<E: FsmKey>(key: E, ctx: &mut E::Context<'_>) -> Result<Vec<E>, FsmError<E>> {
        let mut fsm = FsmManager::<E>::new();
        fsm.replace_state(key, BoxedState::new(()))?;
        fsm.set_current_state(ctx, key)?;
        Ok(fsm.active_states().collect())
    }
    assert_eq!(start_anywhere(Menu::Credits, &mut ()), Ok(vec![Menu::Credits]));
    assert_eq!(start_anywhere(B, &mut Notes::new()), Ok(vec![B]));
}

#[test]
fn code_over_send_keys_adds_any_state_and_shares_the_manager() {
    fn relay<E: FsmSendKey>(
        [a, b, c]: [E; 3],
        ctx: &mut E::Context<'_>,
    ) -> Result<Option<E>, FsmError<E>> {
        let mut fsm = FsmManager::<E>::new();
        fsm.replace_state(a, FnState::<E>::new().enter(move |_, fsm| fsm.set_current_state(b)))?;
        fsm.replace_state(b, Sequence::<E>::new().go_to(c))?;
        fsm.replace_state(c, ())?;
        let mut fsm = std::thread::spawn(move || fsm).join().unwrap();
        fsm.start(ctx)?;
        Ok(std::thread::scope(|scope| scope.spawn(|| fsm.current_state()).join().unwrap()))
    }
    assert_eq!(relay([A, B, C], &mut Notes::new()), Ok(Some(C)));
}

#[test]
fn code_for_keys_names_their_types_and_infers_its_manager() {
    type Ctx<'a, E> = <E as FsmKey>::Context<'a>;
    #[derive(serde::Serialize)]
    #[serde(bound = "")]
    struct Save<E: FsmKey>(Snapshot<E>);
    fn visit<E: FsmSendKey<Message: Default>>(key: E, ctx: &mut Ctx<'_, E>) -> Option<String> {
        let mut fsm = FsmManager::new();
        fsm.replace_state(key, ()).ok()?;
        fsm.set_current_state(ctx, key).ok()?;
        fsm.send(ctx, <E as FsmKey>::Message::default()).ok()?;
        let current = fsm.current_state().filter(|&it| fsm.is_in(it) && fsm.has_state(it))?;
        assert!(fsm.chart().states().any(|it| it == current));
        serde_json::to_value(Save(fsm.snapshot())).ok()?["visits"][0]["state"]
            .as_str()
            .map(String::from)
    }
    assert_eq!(visit(B, &mut Notes::new()).unwrap(), "B");
}

const _: () = {
    const fn is_shareable<T: Send + Sync + 'static>() {}
    const fn for_any_key<E: FsmKey>() {
        is_shareable::<(FsmError<E>, Snapshot<E>, fsm_core::chart::Chart<E>)>();
    }
    for_any_key::<Menu>();
    is_shareable::<(FsmManager<Hero>, BoxedState<Hero>, Dispatcher<u8, String>)>();
};
