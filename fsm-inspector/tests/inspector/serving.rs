//! The server, from its socket.

use std::io::{ErrorKind, Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::time::Duration;

use fsm_core::prelude::*;
use fsm_inspector::Inspector;
use serde_json::Value;

use crate::game::{SECOND, hero};

/// `PORT` stands for the server's.
fn send(address: SocketAddr, head: &str, body: &str) -> TcpStream {
    let mut stream = TcpStream::connect(address).unwrap();
    let head = head.replace("PORT", &address.port().to_string()).replace('\n', "\r\n");
    stream.set_read_timeout(Some(60 * SECOND)).unwrap();
    stream.write_all(format!("{head}\r\nConnection: close\r\n\r\n{body}").as_bytes()).unwrap();
    stream
}

pub fn exchange(address: SocketAddr, head: &str, body: &str) -> (u16, String) {
    let mut reply = String::new();
    send(address, head, body).read_to_string(&mut reply).unwrap();
    (reply[9..12].parse().unwrap(), reply.split_once("\r\n\r\n").unwrap().1.into())
}

fn ask(inspector: &Inspector, head: &str) -> (u16, String) {
    exchange(inspector.address().unwrap(), head, "")
}

fn get(inspector: &Inspector, path: &str) -> Value {
    serde_json::from_str(&ask(inspector, &format!("GET {path} HTTP/1.1\nHost: localhost:PORT")).1)
        .unwrap()
}

#[test]
fn it_answers_only_its_own_page() {
    let inspector = Inspector::serve(0).unwrap();
    assert_eq!(inspector.address().unwrap().ip(), Ipv4Addr::LOCALHOST);
    for (headers, status) in [
        ("Host: 127.0.0.1:PORT", 200),
        ("Host: LocalHost:PORT", 200),
        ("Host: localhost:PORT\nOrigin: http://localhost:PORT", 200),
        ("Host: [::1]", 200),
        ("Host: [::1]:PORT\nOrigin: http://[::1]:PORT", 200),
        ("Host: [::2]:PORT", 403),
        ("Accept: */*", 403),
        ("Host: game.example:PORT", 403),
        ("Host: localhost.example:PORT", 403),
        ("Host: localhost:PORT@game.example", 403),
        ("Host: localhost:PORT\nHost: game.example", 403),
        ("Host: localhost:PORT\nOrigin: http://game.example", 403),
        ("Host: localhost:PORT\nOrigin: http://localhost:1", 403),
        ("Host: localhost:PORT\norigin: null", 403),
    ] {
        for path in ["/", "/save", "/trace", "/agents"] {
            assert_eq!(
                ask(&inspector, &format!("GET {path} HTTP/1.1\n{headers}")).0,
                status,
                "{headers}"
            );
        }
    }
}

#[test]
fn it_can_only_be_read() {
    let inspector = Inspector::serve(0).unwrap();
    let status = |line| ask(&inspector, &format!("{line} HTTP/1.1\nHost: localhost:PORT")).0;
    let lines =
        ["POST /agents", "DELETE /", "GET /../Cargo.toml", "GET /agents/9/0", "GET /charts/x"];
    assert_eq!(lines.map(status), [405, 405, 404, 404, 404]);
}

#[test]
fn a_request_that_is_too_long_or_promises_a_body_is_refused_and_the_game_lives() {
    let inspector = Inspector::serve(0).unwrap();
    let status = |header: &str| {
        ask(&inspector, &format!("POST / HTTP/1.1\nHost: localhost:PORT\n{header}")).0
    };
    assert_eq!(status("Content-Length: 999999999999999"), 405);
    assert_eq!(status(&format!("Cookie: {}", "x".repeat(70_000))), 400);
    assert_eq!(status("no header"), 400);
    assert_eq!(get(&inspector, "/agents")["version"], 2);
}

#[test]
fn the_answer_to_head_has_no_body() {
    let inspector = Inspector::serve(0).unwrap();
    assert_eq!(ask(&inspector, "HEAD / HTTP/1.1\nHost: localhost:PORT"), (200, String::new()));
    assert_eq!(ask(&inspector, "HEAD / HTTP/1.1\nHost: game.example"), (403, String::new()));
}

#[test]
fn an_agent_that_a_page_shows_is_explained_again_as_soon_as_it_moves() {
    let inspector = Inspector::serve(0).unwrap();
    let mut heroes = ["shown", "not shown"].map(|name| hero(&inspector, name));
    for hero in &mut heroes {
        hero.update(&mut 0, SECOND).unwrap();
    }
    get(&inspector, "/agents/1/0");
    let is_due = heroes.map(|mut hero| {
        hero.observer().explain(&hero, &0);
        hero.update(&mut 1, SECOND / 60).unwrap();
        hero.observer().is_explanation_due()
    });
    assert_eq!(is_due, [true, false]);
}

#[test]
fn a_port_in_use_is_named() {
    let taken = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    let port = taken.local_addr().unwrap().port();
    let error = Inspector::serve(port).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::AddrInUse);
    assert!(
        error
            .to_string()
            .starts_with(&format!("the inspector cannot listen on port {port}: it is in use"))
    );
}

#[test]
fn the_server_lasts_as_long_as_any_tap() {
    let inspector = Inspector::serve(0).unwrap();
    let (address, tap) = (inspector.address().unwrap(), inspector.attach("last"));
    drop(inspector);
    assert!(TcpListener::bind(address).is_err());
    drop(tap);
    assert!(TcpListener::bind(address).is_ok());
}

#[test]
fn browsers_that_stall_hold_up_neither_the_game_nor_another_browser() {
    let inspector = Inspector::serve(0).unwrap().keeping(20_000);
    let mut hero = hero(&inspector, "hero");
    // More than a socket's buffers hold.
    (0..12_000).for_each(|line| hero.observer().note(format!("{line:500}")));
    let mut stalled: Vec<_> = (0..4)
        .map(|_| send(inspector.address().unwrap(), "GET /save HTTP/1.1\nHost: localhost:PORT", ""))
        .collect();
    stalled.iter_mut().try_for_each(|it| it.read_exact(&mut [0])).unwrap();
    let _silent = TcpStream::connect(inspector.address().unwrap()).unwrap();

    hero.update(&mut 1, SECOND).unwrap();
    assert_eq!(
        get(&inspector, "/agents")["agents"][0]["steps"][0]["events"][0]["text"],
        "Stand -> Dash"
    );
}

#[test]
fn an_agent_is_explained_when_a_page_asks_and_otherwise_once_a_second() {
    let inspector = Inspector::serve(0).unwrap();
    let mut hero = hero(&inspector, "hero");
    let mut is_due_after = |dt| {
        hero.update(&mut 0, dt).unwrap();
        let is_due = hero.observer().is_explanation_due();
        hero.observer().explain(&hero, &0);
        is_due
    };
    assert_eq!(
        [SECOND, SECOND / 2, SECOND / 2, SECOND / 9].map(&mut is_due_after),
        [true, false, true, false]
    );
    assert_eq!(get(&inspector, "/agents/1/0")["agents"][0]["explanation"]["at"], 2_000_000_000);
    assert_eq!([Duration::ZERO; 2].map(is_due_after), [true, false]);
}

#[test]
fn a_connection_past_the_limit_is_closed() {
    let inspector = Inspector::serve(0).unwrap();
    let mut silent: Vec<_> =
        (0..33).map(|_| TcpStream::connect(inspector.address().unwrap()).unwrap()).collect();
    assert_eq!(silent[32].read(&mut [0]).unwrap(), 0);
    silent[31].write_all(b"GET / HTTP/1.1\r\n\r\n").unwrap();
    assert_eq!(silent[31].read(&mut [0]).unwrap(), 1);
}

#[test]
fn a_timer_with_no_event_shows_within_a_tenth_of_a_second_or_as_soon_as_a_page_asks() {
    #[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
    #[fsm(context = bool)]
    enum Fuse {
        #[fsm(state = FnState::<Fuse>::new().update(|is_lit, fsm| {
            if *is_lit { fsm.set_current_state_after(Fuse::Dry, SECOND) } else { fsm.cancel_timers() }
        }))]
        Dry,
    }

    let inspector = Inspector::serve(0).unwrap();
    let mut fuse = FsmManager::<Fuse>::new().with_observer(inspector.attach("fuse"));
    fuse.start(&mut false).unwrap();
    let mut shows_timer = |mut is_lit| {
        fuse.update(&mut is_lit, SECOND / 20).unwrap();
        get(&inspector, "/agents")["agents"][0]["steps"][0]["timers"].is_array()
    };
    assert_eq!([true; 2].map(&mut shows_timer), [false, true]);
    get(&inspector, "/agents/1/0");
    assert_eq!([false, true].map(shows_timer), [false, true]);
}
