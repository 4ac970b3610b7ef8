//! The figures of `docs/figures.md`. `cargo bench` runs every section; `cargo bench -- fill frame` only those.

mod fill;
mod frame;
#[path = "../../tests/suite/support/generate.rs"]
mod generate;
mod peers;
mod revisions;
mod scale;
#[path = "../../tests/suite/support/straight_lanes.rs"]
mod straight_lanes;
mod voyage;
mod ways;

use std::time::Instant;

#[global_allocator]
static ALLOCATOR: scale::Counting = scale::Counting;

/// The least of some runs, in milliseconds.
fn least_ms<T>(runs: usize, mut work: impl FnMut() -> T) -> f64 {
    let time = |_| {
        let start = Instant::now();
        let result = std::hint::black_box(work());
        let elapsed = start.elapsed();
        drop(result);
        elapsed.as_secs_f64() * 1e3
    };
    (0..runs).map(time).fold(f64::INFINITY, f64::min)
}

/// The least of each timing. They take turns, so that a busy spell on the machine falls on all alike.
fn in_turns<const N: usize>(turns: usize, timings: [&dyn Fn() -> f64; N]) -> [f64; N] {
    (0..turns).fold([f64::INFINITY; N], |least, _| std::array::from_fn(|own| least[own].min(timings[own]())))
}

fn main() {
    let sections: [(&str, fn()); 8] = [
        ("peers", peers::run),
        ("process", peers::whole_process),
        ("frame", frame::run),
        ("fill", fill::run),
        ("ways", ways::run),
        ("voyage", voyage::run),
        ("revisions", revisions::run),
        ("scale", scale::run),
    ];
    let wanted: Vec<_> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    for (name, run) in
        sections.into_iter().filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|own| own == name))
    {
        println!("\n## {name}\n");
        run();
    }
}
