//! Only linked, never run. If anything pulled in `std`, its panic handler would clash with this one.

#![no_std]
#![no_main]

use core::alloc::{GlobalAlloc, Layout};
use core::hint::black_box;
use core::time::Duration;

use fsm_core::prelude::*;

/// A real heap needs a lock, and so atomics or code for one chip.
#[global_allocator]
static HEAP: EmptyHeap = EmptyHeap;

struct EmptyHeap;

// SAFETY: an allocator may always answer that it has no memory.
unsafe impl GlobalAlloc for EmptyHeap {
    unsafe fn alloc(&self, _: Layout) -> *mut u8 {
        // Hidden from the optimiser, so that the code after an allocation is linked too.
        black_box(core::ptr::null_mut())
    }

    unsafe fn dealloc(&self, _: *mut u8, _: Layout) {}
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(context = u32, state = ())]
enum Led {
    #[fsm(after(Duration::from_millis(500) => Off), when(|blinks| *blinks == 3 => push(Warn)))]
    On,
    #[fsm(state = Sequence::<Led>::new().run(|blinks, _| *blinks += 1).go_to(Led::On))]
    Off,
    #[fsm(state = SubMachine::<Led, Alarm>::new(|blinks| blinks), when(|blinks| *blinks > 9 => pop()))]
    Warn,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(context = u32)]
enum Alarm {
    #[fsm(state = FnState::<Alarm>::new().enter(|_, fsm| fsm.fail("the battery is low")))]
    Sound,
}

#[unsafe(no_mangle)]
extern "C" fn _start() -> ! {
    let (mut fsm, mut blinks) = (FsmManager::<Led>::new(), 0);
    black_box(fsm.start(&mut blinks).is_ok());
    loop {
        black_box((fsm.update(&mut blinks, Duration::from_millis(1)).is_ok(), fsm.snapshot()));
    }
}

#[panic_handler]
fn halt(_: &core::panic::PanicInfo) -> ! {
    loop {
        core::hint::spin_loop();
    }
}
