//! What the topics share: two charts, and short ways to script their hooks.

pub use std::time::Duration;

pub use fsm_core::Hook;
pub use fsm_core::prelude::*;
pub use fsm_core::testing::FsmTest;
pub use fsm_core::testing::Logged::{
    Enter, Exit, FixedUpdate, Global, LateUpdate, Message, OnPause, OnResume, Update,
};

/// The context of most tests: whatever the hooks write down.
pub type Notes = Vec<String>;

/// Declares a key whose context is [`Notes`], whose messages are strings, and whose states do
/// nothing until a test replaces them. Their closures capture only settings.
macro_rules! key {
    ($(#[$option:meta])* $visibility:vis enum $name:ident $variants:tt) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
        #[fsm(context = Notes, message = &'static str, state = (), unsaved)]
        $(#[$option])*
        $visibility enum $name $variants
    };
}
pub(crate) use key;

/// Asserts that a result is an [`FsmError`] that matches a pattern.
macro_rules! assert_refused {
    ($result:expr, $($error:tt)+) => {
        let result = $result;
        assert!(matches!(result, Err(FsmError::$($error)+)), "{result:?}");
    };
}
pub(crate) use assert_refused;

key! {
    pub enum Flat { A, B, C }
}

key! {
    pub enum Hero {
        #[fsm(parallel)] Alive,
            #[fsm(parent = Alive)] Form,
                #[fsm(parent = Form)] Basic,
                #[fsm(parent = Form)] Wing,
            #[fsm(parent = Alive)] Motion,
                #[fsm(parent = Motion)] Ground,
                    #[fsm(parent = Ground)] Idle,
                    #[fsm(parent = Ground)] Dash,
                #[fsm(parent = Motion)] Air,
        Dead,
    }
}

pub trait TestKey: for<'a> FsmSendKey<Context<'a> = Notes, Message = &'static str> {}

impl<E: for<'a> FsmSendKey<Context<'a> = Notes, Message = &'static str>> TestKey for E {}

pub type Test<E> = FsmTest<'static, E>;

pub const fn ms(millis: u64) -> Duration {
    Duration::from_millis(millis)
}

/// A state that runs `script` in one hook, and handles every message if that is `on_message`.
pub fn on<E: TestKey>(
    hook: Hook,
    script: impl FnMut(&mut FsmControl<E>) + Send + Sync + 'static,
) -> FnState<E> {
    on_boxed(hook, Box::new(script))
}

type Scripted<E> = Box<dyn FnMut(&mut FsmControl<E>) + Send + Sync>;

/// Compiled once for each key, and not for each script.
fn on_boxed<E: TestKey>(hook: Hook, mut script: Scripted<E>) -> FnState<E> {
    let state = FnState::<E>::new();
    match hook {
        Hook::Enter => state.enter(move |_, fsm| script(fsm)),
        Hook::Update => state.update(move |_, fsm| script(fsm)),
        Hook::FixedUpdate => state.fixed_update(move |_, fsm| script(fsm)),
        Hook::LateUpdate => state.late_update(move |_, fsm| script(fsm)),
        Hook::Exit => state.exit(move |_, fsm| script(fsm)),
        Hook::Pause => state.pause(move |_, fsm| script(fsm)),
        Hook::Resume => state.resume(move |_, fsm| script(fsm)),
        Hook::Message => state.message(move |_, _, fsm| {
            script(fsm);
            Handled::Yes
        }),
        _ => panic!("{hook} cannot be scripted"),
    }
}

/// A state that asks for `target` in one hook.
pub fn goes<E: TestKey>(hook: Hook, target: E) -> FnState<E> {
    on(hook, move |fsm| fsm.set_current_state(target))
}

/// A state that sets a timer on entry.
pub fn timed<E: TestKey>(millis: u64, target: E) -> FnState<E> {
    on(Hook::Enter, move |fsm| fsm.set_current_state_after(target, ms(millis)))
}

/// A state that holds up a queued exit until it has lasted this long.
pub fn busy<E: TestKey>(millis: u64) -> FnState<E> {
    FnState::<E>::new().exit_guard(move |_, fsm| fsm.time_in_state() >= ms(millis))
}

/// A closure that writes `text` down.
pub fn note<E: TestKey>(text: &'static str) -> impl Fn(&mut Notes, &mut FsmControl<E>) + use<E> {
    move |notes, _| notes.push(text.into())
}

/// A state that writes down what `read` sees on entry, update and exit.
pub fn reads<E: TestKey, T: std::fmt::Debug + 'static>(
    read: fn(&FsmControl<E>) -> T,
) -> FnState<E> {
    let write = move |notes: &mut Notes, fsm: &mut FsmControl<E>| {
        notes.push(format!("{:?}", read(fsm)));
    };
    FnState::<E>::new().enter(write).update(write).exit(write)
}

/// A stopped machine, with these states in place of those that the key declares.
pub fn machine<E: TestKey>(states: impl IntoIterator<Item = (E, FnState<E>)>) -> FsmManager<E> {
    let mut fsm = FsmManager::new();
    for (key, state) in states {
        fsm.replace_state(key, state).unwrap();
    }
    fsm
}

pub fn stopped<E: TestKey>(states: impl IntoIterator<Item = (E, FnState<E>)>) -> Test<E> {
    FsmTest::new(machine(states), Notes::new())
}

/// A started machine with an empty log.
pub fn running<E: TestKey>(states: impl IntoIterator<Item = (E, FnState<E>)>) -> Test<E> {
    let mut test = stopped(states);
    test.start().clear_log();
    test
}

pub trait Steps<E: TestKey> {
    fn install_global(&mut self, state: FnState<E>) -> &mut Self;
    fn unregister(&mut self, key: E) -> &mut Self;
    fn revert(&mut self) -> &mut Self;
    fn stop(&mut self) -> &mut Self;
    /// A tick that may fail.
    fn try_tick(&mut self) -> Result<(), FsmError<E>>;
    /// Asserts all the notes, and clears them.
    fn assert_notes<const N: usize>(&mut self, expected: [&str; N]) -> &mut Self;
    fn assert_previous(&mut self, expected: Option<E>) -> &mut Self;
}

impl<E: TestKey> Steps<E> for Test<E> {
    fn install_global(&mut self, state: FnState<E>) -> &mut Self {
        self.step(|fsm, notes| fsm.set_global_state(notes, state))
    }

    fn unregister(&mut self, key: E) -> &mut Self {
        self.step(|fsm, _| fsm.remove_state(key))
    }

    #[track_caller]
    fn revert(&mut self) -> &mut Self {
        self.step(FsmManager::revert_to_previous_state)
    }

    #[track_caller]
    fn stop(&mut self) -> &mut Self {
        self.step(FsmManager::stop)
    }

    fn try_tick(&mut self) -> Result<(), FsmError<E>> {
        self.call(|fsm, notes| fsm.update(notes, ms(10)))
    }

    #[track_caller]
    fn assert_notes<const N: usize>(&mut self, expected: [&str; N]) -> &mut Self {
        assert_eq!(self.context(), &expected);
        self.arrange(Vec::clear)
    }

    #[track_caller]
    fn assert_previous(&mut self, expected: Option<E>) -> &mut Self {
        assert_eq!(self.fsm().previous_state(), expected);
        self
    }
}

/// The message of the panic that `work` must end in.
#[track_caller]
pub fn panic_of<T>(work: impl FnOnce() -> T) -> String {
    let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(work));
    match outcome.err().expect("it should panic").downcast::<String>() {
        Ok(text) => *text,
        Err(other) => other.downcast::<&str>().unwrap().to_string(),
    }
}
