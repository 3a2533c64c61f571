#!/usr/bin/env bash
# Times clean debug builds of a crate with one machine, ours beside statig's, and then the
# compilation of an enum of 1,000 variants. Usage: benches/build-time.sh [RUNS]
set -euo pipefail

runs=${1:-5}
if ! [[ $runs =~ ^[1-9][0-9]*$ ]]; then
    echo "usage: $0 [RUNS]" >&2
    exit 2
fi

root=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# A compiler cache or a shared target folder would make the builds less than clean.
export RUSTC_WRAPPER='' CARGO_INCREMENTAL=0 LC_ALL=C
TIMEFORMAT='%R %U %S'

# new_crate NAME DEPENDENCY, with main.rs on standard input.
new_crate() {
    mkdir -p "$1/src"
    cat >"$1/src/main.rs"
    printf '[package]\nname = "%s"\nedition = "2024"\n\n[dependencies]\n%s\n\n[workspace]\n' \
        "$1" "$2" >"$1/Cargo.toml"
    cargo fetch --quiet --manifest-path "$1/Cargo.toml"
}

# timed_build NAME TARGET_DIR: adds a line of wall, user and system seconds to NAME.times.
timed_build() {
    { time cargo build --quiet --offline --manifest-path "$1/Cargo.toml" --target-dir "$2" 2>&3; } \
        3>&2 2>>"$1.times"
}

# Noise only ever adds time, so the fastest run stands for each.
best_wall() { awk '{ print $1 }' "$1.times" | sort -n | sed -n 1p; }
best_cpu() { awk '{ print $2 + $3 }' "$1.times" | sort -n | sed -n 1p; }
row() { printf '  %-16s %6.2f s wall %6.2f s CPU\n' "$1" "$(best_wall "$1")" "$(best_cpu "$1")"; }

# Prints a main.rs, whose enum also has the variants on standard input.
our_main() {
    cat <<RUST
use fsm_core::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, FsmKey)]
#[fsm(state = Switch)]
enum Key {
    On,
    Off,
$(cat)
}

struct Switch;

impl FsmState<Key> for Switch {
    fn on_update(&mut self, _: &mut (), fsm: &mut FsmControl<Key>) {
        fsm.set_current_state(if fsm.is_in(Key::On) { Key::Off } else { Key::On });
    }
}

fn main() -> Result<(), FsmError<Key>> {
    let mut fsm = FsmManager::<Key>::new();
    fsm.start(&mut ())?;
    fsm.update(&mut (), std::time::Duration::from_millis(16))
}
RUST
}

ours="fsm-core = { path = \"$root/fsm-core\" }"
our_main </dev/null | new_crate with-ours "$ours"
{
    for ((i = 2; i < 1000; i++)); do
        if ((i % 10 == 2)); then echo "    S$i,"; else
            echo "    #[fsm(parent = S$(((i - 2) / 10 * 10 + 2)))] S$i,"
        fi
    done
} | our_main | new_crate large-enum "$ours"

new_crate with-statig 'statig = "=0.4.1"' <<'RUST'
use statig::prelude::*;

struct Switch;

#[state_machine(initial = "State::on()")]
impl Switch {
    #[state]
    fn on() -> Outcome<State> {
        Transition(State::off())
    }

    #[state]
    fn off() -> Outcome<State> {
        Transition(State::on())
    }
}

fn main() {
    Switch.state_machine().step();
}
RUST

for ((run = 0; run < runs; run++)); do
    for crate in with-statig with-ours; do
        rm -rf target
        timed_build "$crate" target
    done
    # The build before left the dependencies in place, so this times the enum's crate alone.
    timed_build large-enum target
done

echo "Clean debug build of a crate with one machine, best of $runs"
row with-ours
row with-statig
awk -v ours="$(best_wall with-ours)" -v statig="$(best_wall with-statig)" 'BEGIN {
    printf "  %.2f times statig, target at most 1.25: %s\n", ours / statig,
        ours <= 1.25 * statig ? "met" : "missed"
}'
echo "Debug build of a crate with 1,000 nested variants, dependencies already built"
row large-enum
