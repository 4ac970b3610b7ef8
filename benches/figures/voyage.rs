//! Stow all, on generated voyages of the sample ships.

use std::sync::Arc;

use deckplan::check::{Inspection, check};
use deckplan::fill::{Aim, StowOptions, stow_all};
use deckplan::format::samples;
use deckplan::model::Plan;
use deckplan::progress::Progress;
use deckplan::summary::Score;

use crate::generate::{Booking, ship, three_wishes, voyage};
use crate::least_ms;

/// Far from the seeds that the tests use, and that the search was tuned on.
const FIRST_SEED: u64 = 5_000;
const CAR_CARRIERS: &[&str] = &["pctc-6500", "pctc-9100"];

pub fn run() {
    println!(
        "| Voyages | Whole | Left | Blocks | Crumbs | Port blocks | Ports a deck | Heel, t·m | Seconds |\n|---|--:|--:|--:|--:|--:|--:|--:|--:|"
    );
    let usual = Booking::usual;
    let trailers = |share| Booking {
        ports: 4,
        cars: (4, Booking::CARS),
        heavy: (12, &["SEMI", "SEMI", "RT40", "TIPPER"], 0.85),
        ..usual(share)
    };
    row("40% full", CAR_CARRIERS, 10, usual(0.4));
    row("60%", CAR_CARRIERS, 10, usual(0.6));
    row("74%", CAR_CARRIERS, 20, usual(0.74));
    row("83%, cars alone", CAR_CARRIERS, 20, Booking::cars_alone(0.83));
    row("70%, ports both load and discharge", CAR_CARRIERS, 10, Booking { is_mixed: true, ..usual(0.7) });
    row("70%, 20 such ports", CAR_CARRIERS, 4, Booking { is_mixed: true, ports: 20, ..usual(0.7) });
    row("70%, 300 lots", CAR_CARRIERS, 4, Booking { cars: (290, Booking::CARS), ..usual(0.7) });
    row(
        "3,000 cars, each of its own size",
        CAR_CARRIERS,
        4,
        Booking { cars: (3_000, Booking::CARS), ..Booking::cars_alone(0.0) },
    );
    row("110%, overbooked", CAR_CARRIERS, 4, usual(1.1));
    row(
        "70%, on generated ships",
        &[],
        10,
        Booking { cars: (20, &Booking::CARS[..6]), heavy: (5, Booking::PLANT, 0.04), ..usual(0.7) },
    );
    directed_row();
    row("`roro-4100`, 45%, mostly trailers", &["roro-4100"], 6, trailers(0.45));
    row("`roro-4100`, 60%", &["roro-4100"], 6, trailers(0.6));
    ballast();
}

/// On a sample ship, or with none, on a generated one.
pub fn booked(sample: Option<&str>, seed: u64, booking: Booking) -> Plan {
    let rng = &mut fastrand::Rng::with_seed(FIRST_SEED + seed);
    let ship = sample.and_then(samples::ship).unwrap_or_else(|| ship(rng, 4 + seed as usize, 180.0));
    voyage(rng, ship, booking)
}

fn row(name: &str, ships: &[&str], voyages: usize, booking: Booking) {
    row_of(name, voyages, |number| booked(ships.iter().cycle().nth(number).copied(), number as u64, booking));
}

fn directed_row() {
    row_of("70%, with three directions", 10, |number| {
        let plan = booked(Some(CAR_CARRIERS[number % 2]), number as u64, Booking::usual(0.7));
        Plan { directions: three_wishes(&plan).into(), ..plan }
    });
}

/// Beside the same cargo stowed for short ways on a ship with no tables, where nothing counts the height of its weight.
fn ballast() {
    println!("\n| Voyages | Most ballast, t | With no regard to it, t |\n|---|--:|--:|");
    for share in [0.4, 0.6, 0.74] {
        let most = |has_regard: bool| {
            let needed = (0..6).map(|number| {
                let given = booked(Some(CAR_CARRIERS[number % 2]), number as u64, Booking::usual(share));
                let (mut plan, aim) = (given.clone(), if has_regard { Aim::Plain } else { Aim::ShortWays });
                Arc::make_mut(&mut plan.ship).stability.take_if(|_| !has_regard);
                let options = StowOptions { aim, ..StowOptions::default() };
                let mut plan = stow_all(&Inspection::new(plan), &options, &Progress::default()).unwrap().plan;
                Arc::make_mut(&mut plan.ship).stability.clone_from(&given.ship.stability);
                Score::of(&Inspection::new(plan)).ballast.unwrap()
            });
            needed.sum::<f64>() / 6.0
        };
        println!("| {:.0}% full | {:.0} | {:.0} |", 100.0 * share, most(true), most(false));
    }
}

fn row_of(name: &str, voyages: usize, booked: impl Fn(usize) -> Plan) {
    let stow = |number: usize| {
        let start = Inspection::new(booked(number));
        let mut stowage = None;
        let seconds =
            least_ms(1, || stowage = stow_all(&start, &StowOptions::default(), &Progress::default()).ok()) / 1e3;
        let plan = stowage.unwrap().plan;
        assert!(check(&plan).is_clear(), "{name}: voyage {number} has findings");
        (plan.unit_count(), Score::of(&Inspection::new(plan)), seconds)
    };
    let all: Vec<_> = (0..voyages).map(stow).collect();
    // The median, and the worst.
    let spread = |decimals: usize, figure: &dyn Fn(&Score, f64) -> f64| {
        let mut figures: Vec<_> = all.iter().map(|(_, score, seconds)| figure(score, *seconds)).collect();
        figures.sort_by(f64::total_cmp);
        format!("{:.decimals$} ({:.decimals$})", figures[voyages / 2], figures[voyages - 1])
    };
    let left: usize = all.iter().map(|(_, score, _)| score.unplaced).sum();
    let cells = [
        format!("{} of {voyages}", all.iter().filter(|(_, score, _)| score.unplaced == 0).count()),
        format!("{:.2}%", 100.0 * left as f64 / (left + all.iter().map(|(placed, ..)| placed).sum::<usize>()) as f64),
        spread(0, &|score, _| score.blocks as f64),
        spread(0, &|score, _| score.crumbs as f64),
        spread(0, &|score, _| score.port_blocks as f64),
        spread(1, &|score, _| score.ports_a_deck),
        spread(0, &|score, _| score.worst_heel()),
        spread(1, &|_, seconds| seconds),
    ];
    println!("| {name} | {} |", cells.join(" | "));
}
