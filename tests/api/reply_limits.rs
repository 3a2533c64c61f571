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

fn post_with_limit(limit: usize) -> Post {
    let mut post = Post::new();
    post.set_reply_limit(limit);
    post
}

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

fn answer(post: &mut Post, letter: &Letter) {
    post.send(letter.to, letter.from, Say::Thanks);
}

#[test]
fn by_default_a_receiver_may_broadcast_to_a_crowd_who_each_answer() {
    let mut post = Post::new();
    post.send(0, 0, Say::Order);
    let result = deliver(&mut post, |post, letter| match letter.message {
        Say::Order => broadcast(post, 100_000, Say::Alarm, Duration::ZERO),
        Say::Alarm => answer(post, letter),
        Say::Thanks => {}
    });
    assert_eq!(result, Ok(200_001));
}

#[test]
fn replies_that_go_round_are_an_error_that_says_what_to_do() {
    let mut post = Post::new();
    post.send(1, 2, Say::Order);
    let result = post.deliver(|post, letter| {
        answer(post, letter);
        Some(Ok::<(), Infallible>(()))
    });
    assert_eq!(
        result.unwrap_err().to_string(),
        "agents passed the limit of 1000000 instant replies, 2 and 1 among them: \
         send one of the replies with a delay, or call `set_reply_limit`"
    );
    assert_eq!(post.waiting().count(), 0);
}

#[test]
fn each_call_allows_as_many_replies_as_the_limit_and_no_more() {
    let mut post = post_with_limit(3);
    let outcomes = [3, 3, 4].map(|agents| {
        broadcast(&mut post, agents, Say::Order, Duration::ZERO);
        let result = deliver(&mut post, |post, letter| {
            if letter.message == Say::Order {
                answer(post, letter);
            }
        });
        result.map_err(|dropped| dropped.len())
    });
    assert_eq!(outcomes, [Ok(6), Ok(6), Err(4)]);
}

#[test]
fn replies_that_multiply_are_stopped_as_they_are_sent() {
    let (mut post, mut answered) = (post_with_limit(1000), 0);
    post.send(0, 0, Say::Order);
    let result = deliver(&mut post, |post, _| {
        answered += 1;
        broadcast(post, 100, Say::Alarm, Duration::ZERO);
    });
    assert_eq!((answered, result.unwrap_err().len()), (11, 1090));
}

#[test]
fn only_instant_replies_are_dropped() {
    let mut post = post_with_limit(25);
    broadcast(&mut post, 5, Say::Order, ms(100));
    post.advance(Duration::from_secs(1) / 60 * 6);
    post.send(0, 5, Say::Order);
    post.send_after(0, 6, Say::Order, ms(2));
    let result = deliver(&mut post, |post, letter| {
        broadcast(post, 10, Say::Alarm, Duration::ZERO);
        post.send_after(0, letter.to, Say::Thanks, Duration::from_nanos(1));
    });
    let dropped: Vec<_> = result.unwrap_err().iter().map(|letter| letter.message).collect();
    assert_eq!(dropped, [Say::Alarm; 30]);
    let receivers: Vec<_> = post.waiting().map(|(_, letter)| letter.to).collect();
    assert_eq!(receivers, [3, 4, 5, 0, 1, 2, 6]);
}

#[test]
fn earlier_telegrams_and_delayed_replies_do_not_count() {
    let mut post = post_with_limit(0);
    broadcast(&mut post, 10, Say::Order, Duration::ZERO);
    let result = deliver(&mut post, |post, _| broadcast(post, 10, Say::Thanks, ms(1)));
    assert_eq!((result, post.waiting().count()), (Ok(10), 100));
}

#[test]
fn a_receiver_that_loads_a_save_gets_nothing_before_its_time() {
    let mut save = Post::new();
    save.send_after(0, 1, Say::Alarm, ms(5));
    let mut post = Post::new();
    post.advance(ms(100));
    post.send(0, 0, Say::Order);
    assert_eq!(deliver(&mut post, |post, _| post.clone_from(&save)), Ok(1));
    assert_eq!(post, save);
}
