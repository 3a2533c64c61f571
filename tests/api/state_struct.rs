//! A struct of states in place of boxes.

use self::Job::*;
use crate::support::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(context = Notes, global = Count(900))]
enum Job {
    Work,
    #[fsm(parent = Work, state = Count(900))]
    DigDeep,
    GoHome,
}

#[derive(Clone, Debug, Default, PartialEq)]
struct Count(u32);

impl FsmState<Job> for Count {
    fn on_update(&mut self, notes: &mut Notes, fsm: &mut FsmControl<Job>) {
        self.0 += 1;
        notes.push(format!("{:?} {}", fsm.own_state(), self.0));
    }
}

#[derive(Clone, Default, FsmStateSet)]
#[fsm(key = Job)]
struct Jobs<Home = (), Radar = ()> {
    go_home: Home,
    dig_deep: Count,
    #[fsm(global)]
    radar: Radar,
}

#[test]
fn fields_are_the_states_and_the_enums_own_are_not_used() {
    let fsm =
        FsmManager::from_set(Jobs { go_home: Count(10), dig_deep: Count(20), radar: Count(30) });
    let mut test = FsmTest::new(fsm, Notes::new());
    test.start().tick().set_current_state(GoHome).tick();
    assert_eq!(test.context(), &["None 31", "Some(DigDeep) 21", "None 32", "Some(GoHome) 11"]);
}

#[test]
fn a_parent_may_have_a_field_and_a_global_state_may_do_nothing() {
    #[derive(Default, FsmStateSet)]
    #[fsm(key = Job)]
    struct WithParent {
        work: Count,
        dig_deep: (),
        go_home: (),
        #[fsm(global)]
        radar: (),
    }
    let mut test = FsmTest::new(FsmManager::<Job, WithParent>::default(), Notes::new());
    test.start().clear_log().tick().assert_log([
        Global(Hook::Update),
        Update(Work),
        Update(DigDeep),
    ]);
    assert_eq!(test.context(), &["Some(Work) 1"]);
}

#[test]
fn the_librarys_states_serve_as_fields() {
    let go_home = Sequence::<Job>::new().wait(ms(20)).go_to(Work);
    let states = Jobs { go_home, dig_deep: Count(0), radar: Fresh::<Count>::default() };
    let mut test = FsmTest::new(FsmManager::from_set(states), Notes::new());
    test.start_in(GoHome).ticks(2).assert_state(DigDeep);
    assert_eq!(test.fsm().states().radar.get(), Some(&Count(2)));
}

#[test]
fn a_clone_goes_its_own_way() {
    let (mut fsm, notes) = (FsmManager::<Job, Jobs>::default(), &mut Notes::new());
    fsm.start(notes).unwrap();
    fsm.states_mut().dig_deep.0 = 5;
    let copy = fsm.clone();
    assert_eq!(copy.snapshot(), fsm.snapshot());
    fsm.update(notes, ms(1)).unwrap();
    fsm.set_current_state(notes, GoHome).unwrap();
    assert_eq!((copy.current_state(), &copy.states().dig_deep), (Some(DigDeep), &Count(5)));
    assert_eq!(fsm.states().dig_deep, Count(6));
}

#[test]
fn a_flat_manager_takes_24_bytes_beside_its_states_and_16_more_for_each_declared_timer_at_once() {
    key!(
        enum Timed {
            #[fsm(after(ms(1) => B))]
            A,
            #[fsm(after(ms(1) => A, ms(2) => B))]
            B,
        }
    );
    #[derive(FsmStateSet)]
    #[fsm(key = Flat)]
    struct FlatStates {
        a: (),
        b: (),
        c: (),
    }
    #[derive(FsmStateSet)]
    #[fsm(key = Timed)]
    struct TimedStates {
        a: (),
        b: (),
    }
    assert!(size_of::<FsmManager<Flat, FlatStates>>() <= 24);
    assert!(size_of::<FsmManager<Timed, TimedStates>>() <= 24 + 2 * 16);
}
