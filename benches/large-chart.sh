#!/usr/bin/env bash
# The release build of a game with a struct of 50 states and 90 `on` rules: its time, and its machine code.
# Usage: benches/large-chart.sh [CHECKOUT]. Another checkout of the library gives figures to compare with.
set -euo pipefail

root=$(cd "${1:-$(dirname "$0")/..}" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export CARGO_TARGET_DIR=target LC_ALL=C
TIMEFORMAT='%R s wall, %U s CPU'

mkdir src
printf '[package]\nname = "game"\nedition = "2024"\n[dependencies]\nfsm-core = { path = "%s" }\n[workspace]\n' \
    "$root/fsm-core" >Cargo.toml

bytes() { size -A target/release/game | awk '$1 == ".text" { print $2 }'; }

echo 'fn main() {}' >src/main.rs
cargo build --quiet --release
empty=$(bytes)

# Ten parents with a rule each, and under each four leaves with two.
variants='' fields=''
for ((parent = 0; parent < 10; parent++)); do
    variants+="#[fsm(on(2 => P$(((parent + 1) % 10))))] P$parent,"
    fields+="p$parent: Work<$((100 + parent))>,"
    for ((leaf = parent * 4; leaf < parent * 4 + 4; leaf++)); do
        variants+="#[fsm(parent = P$parent, on(0 => S$(((leaf + 1) % 40)), 1 => S$(((leaf * 7 + 3) % 40))))] S$leaf,"
        fields+="s$leaf: Work<$leaf>,"
    done
done
cat >src/main.rs <<RUST
use fsm_core::prelude::*;
use std::hint::black_box;

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(context = [usize; 3], message = u8)]
enum Key { $variants }

#[derive(Default, FsmStateSet)]
#[fsm(key = Key)]
struct States { $fields }

#[derive(Default)]
struct Work<const N: usize>;

impl<const N: usize> FsmState<Key> for Work<N> {
    fn on_enter(&mut self, data: &mut [usize; 3], _: &mut FsmControl<Key>) { data[0] += N }
    fn on_exit(&mut self, data: &mut [usize; 3], _: &mut FsmControl<Key>) { data[1] ^= N }
    fn on_update(&mut self, data: &mut [usize; 3], _: &mut FsmControl<Key>) { data[2] += N }
}

fn main() {
    let (fsm, data) = (&mut FsmManager::<Key, States>::default(), &mut [0; 3]);
    fsm.start(data).unwrap();
    black_box(&mut *fsm).send(data, black_box(0)).unwrap();
    black_box(&mut *fsm).update(black_box(data), black_box(Default::default())).unwrap();
}
RUST
echo "Release build of 50 states and 90 rules, dependencies already built"
time cargo build --quiet --release
echo "$(($(bytes) - empty)) bytes of code"
