//! Only linked, never run. If anything pulled in `std`, its panic handler would clash with this one.

#![no_std]
#![no_main]

use core::hint::black_box;
use core::time::Duration;

use fsm_core::prelude::*;
use linked_list_allocator::LockedHeap;

#[global_allocator]
static HEAP: LockedHeap = LockedHeap::empty();

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(context = u32, state = ())]
enum Led {
    #[fsm(after(Duration::from_millis(500) => Off))]
    On,
    #[fsm(state = Sequence::<Led>::new().run(|blinks, _| *blinks += 1).go_to(Led::On))]
    Off,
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
