//! Seeded random dialogues.

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::common::{Gtp, point, transcript};

/// Commands that end the dialogue, touch files, or search for as long as a hint.
const LEFT_OUT: &str = "quit loadsgf printsgf lz-analyze kata-analyze place_free_handicap \
    kosumi-hint kosumi-best_moves kosumi-variation kosumi-territory kosumi-playouts";
const WORDS: &str = "b w B white b w A1 b2 C3 D4 E5 T19 I1 pass resign 0 1 2 3 5 -1 0.5 1e38 nan \
    2147483648 dead alive japanese aga {} none byoyomi fischer avoid allow A1:B2 true level easy é";

#[test]
fn every_command_gets_one_reply_and_a_refusal_changes_nothing() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut gtp = Gtp::start("--seed 1 --playouts 10");
    let list = gtp.script("boardsize 5").ok("list_commands");
    let is_wanted = |name: &&str| !LEFT_OUT.split(' ').any(|other| other == *name);
    let names: Vec<&str> = list.lines().filter(is_wanted).chain(["play"; 20]).collect();
    let words: Vec<&str> = WORDS.split(' ').collect();
    let state = |gtp: &mut Gtp| gtp.ok("showboard") + &gtp.ok("kosumi-params");

    let mut refusals = 0;
    let mut before = state(&mut gtp);
    for id in 0..4000 {
        let mut command = format!("{id} {}", names.choose(&mut random).unwrap());
        for _ in 0..random.random_range(0..4) {
            command = format!("{command} {}", words.choose(&mut random).unwrap());
        }
        let reply = gtp.ask(&command);
        let after = state(&mut gtp);
        if reply.starts_with(&format!("?{id} ")) {
            refusals += 1;
            assert_eq!(after, before, "{command}");
        } else {
            assert_eq!(reply.split([' ', '\n']).next().unwrap(), format!("={id}"), "{command}");
        }
        before = after;
    }
    assert!((1000..3800).contains(&refusals), "{refusals}");
}

#[test]
fn random_bytes_get_one_refusal_a_line() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(2);
    let input: Vec<u8> = (0..500_000).map(|_| random.random()).collect();
    let is_command = |line: &&[u8]| {
        line.iter().take_while(|&&byte| byte != b'#').any(|&byte| byte > b' ' && byte != 127)
    };
    let commands = input.split(|&byte| byte == b'\n').filter(is_command).count();
    let replies = transcript("", &input);
    assert!(replies.split_terminator("\n\n").all(|reply| reply.starts_with('?')));
    assert_eq!(replies.split_terminator("\n\n").count(), commands);
}

#[test]
fn play_agrees_with_is_legal_and_undo_retraces_every_position() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(3);
    for (rules, side) in [("simple", 2), ("tromp-taylor", 3), ("aga", 4), ("japanese", 5)] {
        let mut gtp = Gtp::start(&format!("--rules {rules}"));
        gtp.ok(&format!("boardsize {side}"));
        let mut boards = Vec::new();
        for _ in 0..300 {
            let at = point(random.random_range(0..side), random.random_range(0..side));
            let mv = format!("{} {at}", ["b", "w"].choose(&mut random).unwrap());
            let (board, legal) = (gtp.ok("showboard"), gtp.ok(&format!("is_legal {mv}")) == "1");
            assert_eq!(gtp.ask(&format!("play {mv}")), if legal { "= " } else { "? illegal move" });
            boards.extend(legal.then_some(board));
        }
        assert!(boards.len() > 10);
        for board in boards.into_iter().rev() {
            assert_eq!(gtp.script("undo").ok("showboard"), board);
        }
    }
}
