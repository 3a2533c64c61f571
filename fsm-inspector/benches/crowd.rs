//! A frame of 1,000 agents, of which a tenth switch, with no observer, with recorders, and in an inspector.

#![allow(missing_docs, reason = "it is a program")]

use std::io::{Write, copy, sink};
use std::net::{SocketAddr, TcpStream};
use std::thread::{sleep, spawn};
use std::time::{Duration, Instant};

use fsm_core::observe::FsmObserver;
use fsm_core::prelude::*;
use fsm_inspector::Inspector;
use fsm_tools::Recorder;

const AGENTS: usize = 1000;
const FRAME: Duration = Duration::from_nanos(16_666_667);
/// Enough to fill every agent's log.
const WARM_UP: usize = 2600;
const FRAMES: usize = 600;

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(context = bool, state = ())]
enum Guard {
    Calm,
    #[fsm(parent = Calm, when(|switches| *switches => Patrol))]
    Idle,
    #[fsm(parent = Calm, when(|switches| *switches => Chase), after(Duration::from_secs(9) => Idle))]
    Patrol,
    #[fsm(when(|switches| *switches => Idle))]
    Chase,
}

type Agent<O> = FsmManager<Guard, BoxedStates<Guard>, O>;

/// Plays at 60 frames a second, so that caches cool as in a game. Gives the median and the 99th percentile.
fn play<O: FsmObserver<Guard>>(
    observer: impl Fn(usize) -> O,
    lend: impl Fn(&Agent<O>, &bool),
) -> [Duration; 2] {
    let mut agents: Vec<Agent<O>> =
        (0..AGENTS).map(|it| FsmManager::new().with_observer(observer(it))).collect();
    agents.iter_mut().try_for_each(|fsm| fsm.start(&mut false)).unwrap();
    let mut times = Vec::new();
    for frame in 0..WARM_UP + FRAMES {
        let start = Instant::now();
        for (index, fsm) in agents.iter_mut().enumerate() {
            let mut switches = (index + frame).is_multiple_of(10);
            fsm.update(&mut switches, FRAME).unwrap();
            lend(fsm, &switches);
        }
        if frame >= WARM_UP {
            times.push(start.elapsed());
            sleep(FRAME.saturating_sub(start.elapsed()));
        }
    }
    times.sort();
    [times[FRAMES / 2], times[FRAMES * 99 / 100]]
}

/// Asks as often as the page does, and for an agent's whole log each time.
fn keep_asking(address: SocketAddr) {
    for beat in 0_u32.. {
        for path in &["agents/1/0", "agents"][..if beat.is_multiple_of(5) { 2 } else { 1 }] {
            let Ok(mut stream) = TcpStream::connect(address) else { return };
            write!(stream, "GET /{path} HTTP/1.1\r\nHost: {address}\r\nConnection: close\r\n\r\n")
                .unwrap();
            copy(&mut stream, &mut sink()).unwrap();
        }
        sleep(Duration::from_millis(100));
    }
}

fn main() {
    let bare = play(|_| (), |_, _| ());
    let recorded = play(|_| Recorder::new(250), |_, _| ());
    let inspector = Inspector::serve(0).unwrap();
    let address = inspector.address().unwrap();
    spawn(move || keep_asking(address));
    let inspected = play(|it| inspector.attach(it), |fsm, ctx| fsm.observer().explain(fsm, ctx));

    println!(
        "| | median | 99th percentile | against recorders | added share of a frame |\n| --- | --- | --- | --- | --- |"
    );
    for (name, [median, slow]) in
        [("no observer", bare), ("recorders", recorded), ("inspector", inspected)]
    {
        let (ratio, share) = (
            median.div_duration_f64(recorded[0]),
            median.saturating_sub(bare[0]).div_duration_f64(FRAME),
        );
        let (median, slow) = (median.as_micros(), slow.as_micros());
        println!("| {name} | {median} µs | {slow} µs | {ratio:.2} | {:.1}% |", 100.0 * share);
    }

    let held = allocation_counter::measure(|| {
        let mut fsm = FsmManager::<Guard>::new().with_observer(inspector.attach("one more"));
        fsm.start(&mut false).unwrap();
        (0..WARM_UP).try_for_each(|_| fsm.update(&mut true, FRAME)).unwrap();
    });
    println!("\nA full log holds {} kB.", held.bytes_max / 1000);
}
