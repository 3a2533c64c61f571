//! Modules in which the usual names are missing, or mean something else.

use fsm_core::prelude::*;

use crate::{after_message, names};

#[no_implicit_prelude]
#[allow(dead_code, non_camel_case_types)]
mod hostile {
    use ::core::clone::Clone;
    use ::core::marker::Copy;

    macro_rules! shadow {
        ($($name:ident)*) => {
            $(struct $name;)*
        };
    }
    shadow!(Option Some None Result Ok Err Box Duration Cow Index Default Send Sync IntoIterator);
    shadow!(bool str usize u16 u32 core std fsm_core FsmKey FsmState FsmStateSet FsmControl);
    shadow!(message ctx fsm key state states index owner);

    macro_rules! matches {
        () => {};
    }
    matches!();

    #[derive(
        Clone, Copy, ::core::fmt::Debug, ::core::cmp::PartialEq, ::core::cmp::Eq, ::fsm_core::FsmKey,
    )]
    #[fsm(message = u8, state = (), global = (), when(|()| false => Shut))]
    pub(super) enum Door {
        #[fsm(history = deep, on(1 => Open), to(Shut))]
        Shut,
        #[fsm(parent = Shut, done = Open)]
        Locked,
        #[fsm(after(::core::time::Duration::MAX => Shut))]
        Open,
    }

    #[derive(::core::default::Default, ::fsm_core::FsmStateSet)]
    #[fsm(key = Door)]
    pub(super) struct Doors<T> {
        locked: T,
        #[fsm(variant = Open)]
        ajar: (),
        #[fsm(global)]
        alarm: (),
    }
}

#[test]
fn no_prelude_and_shadowed_names() {
    assert_eq!(names::<hostile::Door>(), ["Shut", "Locked", "Open"]);
    assert_eq!(after_message::<hostile::Door>(1), hostile::Door::Open);
    let mut fsm = FsmManager::from_set(hostile::Doors::<()>::default());
    fsm.start(&mut ()).unwrap();
    assert_eq!(fsm.current_state(), Some(hostile::Door::Locked));
}

mod engine {
    pub(super) use fsm_core as machines;
}

#[test]
fn the_library_under_another_path() {
    #[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
    #[fsm(crate = crate::scopes::engine::machines, state = ())]
    enum Door {
        Shut,
    }
    #[derive(Default, FsmStateSet)]
    #[fsm(crate = engine::machines, key = Door)]
    struct Doors {
        shut: (),
    }
    assert_eq!(names::<Door>(), ["Shut"]);
    assert!(!FsmManager::from_set(Doors::default()).is_running());
}
