//! Telegrams between agents.

use std::convert::Infallible;

use crate::support::*;

type Post = Dispatcher<u8, u32>;

const SIXTIETH: Duration = Duration::from_nanos(1_000_000_000 / 60);
const TOLERANCE: Duration = Duration::from_micros(100);
const NANO: Duration = Duration::from_nanos(1);

#[allow(clippy::unnecessary_wraps, reason = "it is what a receiver returns")]
fn accepted() -> Option<Result<(), Infallible>> {
    Some(Ok(()))
}

fn delivered_after(post: &mut Post, dt: Duration) -> Vec<u32> {
    let mut messages = Vec::new();
    post.advance(dt);
    let report = post.deliver(|_, telegram| {
        messages.push(telegram.message);
        accepted()
    });
    assert_eq!(report.unwrap().delivered, messages.len());
    messages
}

#[test]
fn delivery_is_by_due_time_and_ties_in_the_order_sent() {
    let mut post = Post::new();
    for (message, delay) in [(1, 30), (2, 20), (3, 30), (4, 0)] {
        post.send_after(0, 1, message, ms(delay));
    }
    assert_eq!(delivered_after(&mut post, ms(19)), [4]);
    post.send(0, 1, 5);
    post.send_after(0, 1, 6, ms(1));
    let waiting = post
        .waiting()
        .map(|(ticket, it)| (it.message, post.time_left(ticket).unwrap().as_millis()));
    assert_eq!(waiting.collect::<Vec<_>>(), [(5, 0), (2, 1), (6, 1), (1, 11), (3, 11)]);
    assert_eq!(delivered_after(&mut post.clone(), ms(99)), [5, 2, 6, 1, 3]);
    assert_eq!(delivered_after(&mut post, ms(1)), [5, 2, 6]);
}

#[test]
fn a_tenth_of_a_second_is_six_frames() {
    let mut post = Post::new();
    post.send_after(0, 1, 7, ms(100));
    let arrival = (1..10).find(|_| delivered_after(&mut post, SIXTIETH) == [7]);
    assert_eq!(arrival, Some(6));
}

#[test]
fn no_time_is_left_once_a_delay_is_within_the_tolerance() {
    let mut post = Post::new();
    let ticket = post.send_after(0, 1, 7, ms(5) + TOLERANCE + NANO);
    assert_eq!(delivered_after(&mut post, ms(5)), [0; 0]);
    assert_eq!(post.time_left(ticket), Some(TOLERANCE + NANO));
    post.advance(NANO);
    assert_eq!(post.time_left(ticket), Some(Duration::ZERO));
    assert_eq!(delivered_after(&mut post, Duration::ZERO), [7]);
}

#[test]
fn a_reply_with_the_least_delay_waits_for_the_clock() {
    for delay in [NANO, TOLERANCE] {
        let mut post = Post::new();
        post.send(0, 1, 0);
        let delivered = [Duration::ZERO, Duration::ZERO, delay, SIXTIETH].map(|dt| {
            post.advance(dt);
            let report = post.deliver(|post, ball| {
                post.send_after(ball.to, ball.from, 0, delay);
                accepted()
            });
            report.unwrap().delivered
        });
        assert_eq!(delivered, [1, 0, 1, 1], "{delay:?}");
    }
}

#[test]
fn the_order_is_the_same_whether_a_frame_ends_just_before_or_after_a_delay() {
    for dt in [6 * SIXTIETH, ms(100), ms(100) + NANO] {
        let (mut post, mut order) = (Post::new(), Vec::new());
        post.send_after(0, 1, 1, ms(100));
        post.send_after(0, 1, 2, ms(100));
        post.advance(dt);
        post.send(0, 1, 3);
        let report = post.deliver(|post, telegram| {
            order.push(telegram.message);
            if telegram.message == 1 {
                post.send(1, 0, 4);
            }
            accepted()
        });
        assert_eq!((report.unwrap().delivered, order), (4, vec![1, 2, 3, 4]), "{dt:?}");
    }
}

#[test]
fn a_ticket_cancels_its_telegram_once() {
    let mut post = Post::new();
    let tickets = [1, 2].map(|message| post.send(7, 8, message));
    assert_eq!(post.cancel(tickets[0]), Some(Telegram { from: 7, to: 8, message: 1 }));
    assert_eq!(delivered_after(&mut post, ms(0)), [2]);
    assert_eq!(tickets.map(|ticket| post.cancel(ticket)), [None, None]);
}

#[test]
fn the_telegrams_of_one_agent_can_be_cancelled_together() {
    let mut post = Post::new();
    let tickets = [(1, 10), (2, 20), (1, 30)].map(|(to, it)| post.send_after(0, to, it, ms(5)));
    post.retain(|telegram| telegram.to != 1);
    assert_eq!(tickets.map(|ticket| post.time_left(ticket)), [None, Some(ms(5)), None]);
    assert_eq!(delivered_after(&mut post, ms(5)), [20]);
}

#[test]
fn hooks_reply_through_their_context_within_one_call() {
    #[derive(Default)]
    struct Court {
        post: Post,
        rally: Vec<(u8, u32)>,
    }
    #[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
    #[fsm(context = Court, message = Telegram<u8, u32>)]
    enum Player {
        Ready,
    }
    let mut court = Court::default();
    let mut players = [(); 2].map(|()| {
        let state = FnState::<Player>::new().message(|court, ball, _| {
            court.rally.push((ball.to, ball.message));
            let delay = ms(u64::from(ball.message / 3));
            court.post.send_after(ball.to, ball.from, ball.message + 1, delay);
            Handled::Yes
        });
        let mut fsm = FsmManager::from_map([(Player::Ready, BoxedState::new(state))]).unwrap();
        fsm.start(&mut court).unwrap();
        fsm
    });
    court.post.send(0, 1, 1);
    let report = Post::deliver_in(
        &mut court,
        |court| &mut court.post,
        |court, ball| Some(players.get_mut(usize::from(ball.to))?.send(court, *ball)),
    );
    assert_eq!((report.unwrap().delivered, court.post.waiting().count()), (3, 1));
    assert_eq!(court.rally, [(1, 1), (0, 2), (1, 3)]);
}

#[test]
fn a_receivers_error_keeps_the_rest_and_the_report_of_those_who_are_gone() {
    let receive = |_: &mut Post, telegram: &Telegram<u8, u32>| match telegram.to {
        1 => None,
        2 => Some(Err("asleep")),
        _ => Some(Ok(())),
    };
    let mut post = Post::new();
    for to in 1..=3 {
        post.send(0, to, 9);
    }
    let error = post.deliver(receive).unwrap_err();
    assert_eq!(error.to_string(), "2 failed on a telegram from 0: asleep");
    let report = post.deliver(receive).unwrap();
    assert_eq!(
        (report.delivered, report.undelivered),
        (1, vec![Telegram { from: 0, to: 1, message: 9 }])
    );
    assert_eq!(post.deliver(receive).unwrap().undelivered, []);
}

#[test]
fn its_error_boxes_even_when_the_receivers_is_a_box() {
    fn deliver(post: &mut Post) -> Result<usize, Box<dyn std::error::Error>> {
        Ok(post
            .deliver(|_, _| Some(Err::<(), Box<dyn std::error::Error>>("asleep".into())))?
            .delivered)
    }
    let mut post = Post::new();
    post.send(0, 1, 9);
    assert_eq!(
        deliver(&mut post).unwrap_err().to_string(),
        "1 failed on a telegram from 0: asleep"
    );
}

#[test]
fn huge_delays_and_steps_saturate() {
    let mut post = Post::new();
    post.advance(ms(1));
    post.send_after(0, 1, 1, Duration::MAX);
    assert_eq!(delivered_after(&mut post, ms(u64::MAX)), [0; 0]);
    assert_eq!(delivered_after(&mut post, Duration::MAX), [1]);
    post.send(0, 1, 2);
    assert_eq!(delivered_after(&mut post, Duration::MAX), [2]);
}
