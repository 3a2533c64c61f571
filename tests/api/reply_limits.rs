//! Where a dispatcher draws the line between many replies and endless ones.

use std::convert::Infallible;

use fsm_core::DispatchError;

use crate::support::*;

type Post = Dispatcher<u32, Say>;
type Letter = Telegram<u32, Say>;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Say {
    Order,
    Alarm,
    Thanks,
}

const MILLION: u32 = 1_000_000;

fn broadcast(post: &mut Post, agents: u32, say: Say, delay: Duration) {
    for to in 0..agents {
        post.send_after(0, to, say, delay);
    }
}

/// How many were delivered, or else those that were dropped.
fn deliver(
    post: &mut Post,
    mut receive: impl FnMut(&mut Post, &Letter),
) -> Result<usize, Vec<Letter>> {
    let result = post.deliver(|post, letter| {
        receive(post, letter);
        Some(Ok::<(), Infallible>(()))
    });
    match result {
        Ok(report) => Ok(report.delivered),
        Err(DispatchError::EndlessReplies { dropped, .. }) => Err(dropped),
        Err(error) => panic!("{error}"),
    }
}

/// Everyone answers with an alarm to `agents`. Gives how many answered, and what was dropped.
fn run_away(post: &mut Post, agents: u32) -> (u32, Vec<Letter>) {
    let mut answered = 0;
    let result = deliver(post, |post, _| {
        answered += 1;
        assert!(answered * agents <= 2 * MILLION, "the replies were not stopped");
        broadcast(post, agents, Say::Alarm, Duration::ZERO);
    });
    (answered, result.unwrap_err())
}

#[test]
fn an_alarm_that_everyone_passes_on_is_stopped_by_what_was_sent() {
    let mut post = Post::new();
    post.send(0, 0, Say::Order);
    let later = post.send_after(0, 0, Say::Thanks, ms(1));
    let (answered, dropped) = run_away(&mut post, 1000);
    assert!(answered > 1100 && answered < 1210, "{answered}");
    assert_eq!(dropped.len(), answered as usize * 999 + 1);
    assert!(post.waiting().map(|(ticket, _)| ticket).eq([later]));
}

#[test]
fn replies_that_pile_up_before_their_turn_do_not_cost_the_earlier_telegrams() {
    let mut post = Post::new();
    broadcast(&mut post, 5000, Say::Order, Duration::ZERO);
    let (answered, dropped) = run_away(&mut post, 5000);
    assert!(dropped.iter().all(|letter| letter.message == Say::Alarm));
    assert_eq!(dropped.len(), answered as usize * 5000);

    let mut receivers = vec![];
    deliver(&mut post, |_, letter| receivers.push(letter.to)).unwrap();
    assert!(receivers.into_iter().eq(answered..5000));
}

#[test]
fn replies_that_only_double_are_stopped_by_what_was_delivered() {
    let mut post = Post::new();
    post.send(0, 0, Say::Order);
    let (answered, dropped) = run_away(&mut post, 2);
    assert_eq!((answered, dropped.len()), (100_019, 100_020));
}

#[test]
fn a_broadcast_to_a_million_is_delivered() {
    let mut post = Post::new();
    broadcast(&mut post, MILLION, Say::Alarm, Duration::ZERO);
    assert_eq!(deliver(&mut post, |_, _| {}).ok(), Some(1_000_000));
}

#[test]
fn a_receiver_may_broadcast_to_a_million_who_each_answer() {
    let mut post = Post::new();
    post.send(0, 0, Say::Order);
    let result = deliver(&mut post, |post, letter| match letter.message {
        Say::Order => broadcast(post, MILLION, Say::Alarm, Duration::ZERO),
        Say::Alarm => _ = post.send(letter.to, letter.from, Say::Thanks),
        Say::Thanks => {}
    });
    assert_eq!(result.ok(), Some(2_000_001));
}

#[test]
fn telegrams_not_yet_delivered_already_make_room_for_replies() {
    let mut post = Post::new();
    broadcast(&mut post, 20_000, Say::Order, Duration::ZERO);
    let result = deliver(&mut post, |post, letter| match (letter.message, letter.to) {
        (Say::Order, 0) => broadcast(post, 1_300_000, Say::Alarm, Duration::ZERO),
        (Say::Alarm, _) => post.retain(|_| false),
        _ => {}
    });
    assert_eq!(result.ok(), Some(20_001));
}

#[test]
fn replies_that_are_delayed_or_cancelled_are_not_endless() {
    let mut post = Post::new();
    broadcast(&mut post, 1000, Say::Order, Duration::ZERO);
    let result = deliver(&mut post, |post, letter| {
        if letter.message == Say::Order {
            broadcast(post, 1200, Say::Thanks, ms(1));
            broadcast(post, 200, Say::Alarm, Duration::ZERO);
        } else {
            post.retain(|letter| letter.message != Say::Alarm);
        }
    });
    assert_eq!((result.ok(), post.waiting().count()), (Some(1001), 1_200_000));
}

#[test]
#[ignore = "it takes 500 MB, and a while in a debug build; .ci/run runs it"]
fn however_many_were_due_only_four_million_replies_wait() {
    let mut post = Post::new();
    broadcast(&mut post, MILLION, Say::Order, Duration::ZERO);
    let dropped = deliver(&mut post, |post, _| broadcast(post, 1000, Say::Alarm, Duration::ZERO));
    assert_eq!(dropped.unwrap_err().len() / 200_000, 20);
}
