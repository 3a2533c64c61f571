#!/usr/bin/env bash
# The machine code that a second call of `update` adds to a release build, and how long a build with one
# call takes. Usage: benches/code-size.sh
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export CARGO_TARGET_DIR=target LC_ALL=C
TIMEFORMAT=%R

mkdir src
printf '[package]\nname = "game"\nedition = "2024"\n[dependencies]\nfsm-core = { path = "%s" }\n[workspace]\n' \
    "$root/fsm-core" >Cargo.toml

# game LAYERS LEAVES CALLS: a struct of states with so many leaves in each layer. No layers is a flat chart.
game() {
    local layers=$1 leaves=$2 variants='' fields='' parallel='' all=''
    for ((layer = 0; layer < layers || layer == 0; layer++)); do
        local parent=''
        if ((layers > 0)); then
            variants+="L$layer," parent="#[fsm(parent = L$layer)]" parallel=', parallel'
        fi
        for ((leaf = layer * leaves; leaf < (layer + 1) * leaves; leaf++)); do
            variants+="$parent S$leaf," all+="Key::S$leaf,"
            fields+="s$leaf: Work<$((layer * leaves + (leaf + 1) % leaves))>,"
        done
    done
    cat >src/main.rs <<RUST
use fsm_core::prelude::*;
use std::hint::black_box;

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(context = [usize; 3]$parallel)]
enum Key { $variants }

#[derive(Default, FsmStateSet)]
#[fsm(key = Key)]
struct States { $fields }

#[derive(Default)]
struct Work<const NEXT: usize>;

impl<const NEXT: usize> FsmState<Key> for Work<NEXT> {
    fn on_enter(&mut self, data: &mut [usize; 3], _: &mut FsmControl<Key>) { data[0] += NEXT }
    fn on_exit(&mut self, data: &mut [usize; 3], _: &mut FsmControl<Key>) { data[1] ^= NEXT }
    fn on_update(&mut self, data: &mut [usize; 3], fsm: &mut FsmControl<Key>) {
        data[2] += 1;
        if data[2] > NEXT { fsm.set_current_state(const { [$all][NEXT] }) }
    }
}

#[inline(never)]
fn tick<const CALL: usize>(fsm: &mut FsmManager<Key, States>, data: &mut [usize; 3]) {
    data[0] += CALL;
    fsm.update(data, black_box(Default::default())).unwrap();
}

fn main() {
    let (fsm, data) = (&mut FsmManager::default(), &mut [0; 3]);
    fsm.start(data).unwrap();
    $(for ((call = 1; call <= $3; call++)); do echo "tick::<$call>(black_box(fsm), black_box(data));"; done)
}
RUST
    cargo build --quiet --release 2>&3
}

bytes() { size -A target/release/game | awk '$1 == ".text" { print $2 }'; }

# row NAME LAYERS LEAVES
row() {
    seconds=$({ time game "$2" "$3" 1; } 2>&1)
    one=$(bytes)
    game "$2" "$3" 2
    printf '  %-24s %8d bytes %8.1f s\n' "$1" $(($(bytes) - one)) "$seconds"
}

exec 3>&2
game 0 2 1
echo "Code for a second call of update; release build with one call, dependencies already built"
row "flat, 4 states" 0 4
row "flat, 64 states" 0 64
row "2 layers, 12 states" 2 5
row "4 layers, 32 states" 4 7
row "4 layers, 64 states" 4 15
row "4 layers, 68 states" 4 16
