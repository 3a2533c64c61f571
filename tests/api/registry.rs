//! The manager as a dictionary of boxed states.

use self::Job::*;
use crate::support::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(global = Count(100))]
enum Job {
    Work,
    #[fsm(parent = Work, state = Count(0))]
    Mine,
    Bank,
    Rest,
}

#[derive(Debug, PartialEq)]
struct Count(u32);

impl FsmState<Job> for Count {
    fn on_update(&mut self, (): &mut (), _: &mut FsmControl<Job>) {
        self.0 += 1;
    }
}

#[test]
fn new_registers_what_the_enum_declares() {
    let fsm = FsmManager::<Job>::new();
    assert!(fsm.registered_states().eq([Mine]));
    assert_eq!((fsm.has_state(Mine), fsm.has_state(Bank)), (true, false));
    assert_eq!(fsm.get_global_state(), Some(&Count(100)));
}

#[test]
fn from_map_adds_to_that_and_refuses_a_second_state() {
    let build = |keys: [Job; 2]| FsmManager::from_map(keys.map(|key| (key, BoxedState::new(()))));
    assert!(build([Rest, Bank]).unwrap().registered_states().eq([Mine, Bank, Rest]));
    assert_refused!(build([Rest, Rest]), AlreadyRegistered { state: Rest, .. });
    assert_refused!(build([Rest, Mine]), AlreadyRegistered { state: Mine, .. });
}

#[test]
fn states_are_reached_by_type_even_while_active() {
    let mut fsm = FsmManager::<Job>::new();
    fsm.start(&mut ()).unwrap();
    fsm.get_state_mut::<Count>(Mine).unwrap().0 = 5;
    fsm.get_global_state_mut::<Count>().unwrap().0 = 50;
    fsm.update(&mut (), ms(1)).unwrap();
    assert_eq!((fsm.get_state(Mine), fsm.get_global_state()), (Some(&Count(6)), Some(&Count(51))));
    assert_eq!(fsm.get_boxed_state(Mine).unwrap().downcast_ref(), Some(&Count(6)));
    assert_eq!(fsm.get_state::<()>(Mine), None);
    assert_eq!(fsm.get_state::<Count>(Bank), None);
}

#[test]
fn a_removed_state_can_be_taken_back_under_any_key() {
    let mut fsm = FsmManager::<Job>::new();
    let mut removed = fsm.remove_state(Mine).unwrap();
    assert_refused!(fsm.remove_state(Mine), NotRegistered { state: Mine, .. });
    removed.downcast_mut::<Count>().unwrap().0 = 3;
    fsm.add_state(Bank, removed).unwrap();
    assert!(fsm.registered_states().eq([Bank]));
    assert_eq!(fsm.get_state(Bank), Some(&Count(3)));
}

#[test]
fn replacing_returns_the_old_state() {
    let mut fsm = FsmManager::<Job>::new();
    assert!(fsm.replace_state(Bank, Count(1)).unwrap().is_none());
    let old = fsm.replace_state(Bank, Count(2)).unwrap().unwrap();
    assert_eq!((old.downcast_ref(), fsm.get_state(Bank)), (Some(&Count(1)), Some(&Count(2))));
}

#[test]
fn an_active_entry_cannot_change_and_is_not_lost() {
    let mut fsm = FsmManager::<Job>::new();
    fsm.start(&mut ()).unwrap();
    assert_refused!(fsm.add_state(Mine, Count(9)), AlreadyRegistered { state: Mine, .. });
    assert_refused!(fsm.replace_state(Mine, Count(9)), StateActive { state: Mine, .. });
    assert_refused!(fsm.remove_state(Mine), StateActive { state: Mine, .. });
    assert_refused!(fsm.add_state(Work, Count(9)), StateActive { state: Work, .. });
    assert_eq!(fsm.get_state(Mine), Some(&Count(0)));

    fsm.add_state(Bank, ()).unwrap();
    fsm.set_current_state(&mut (), Bank).unwrap();
    fsm.remove_state(Mine).unwrap();
    assert_refused!(fsm.revert_to_previous_state(&mut ()), NotRegistered { state: Mine, .. });
}
