//! The whole verdict, every way out included, against the time that `ron` takes to parse the plan.

use std::sync::Arc;

use deckplan::check::way::{Ways, blocked};
use deckplan::check::{Inspection, check};
use deckplan::fill::{StowOptions, stow_all};
use deckplan::format;
use deckplan::geometry::{Pose, point};
use deckplan::model::{Deck, DeckIndex, Lot, LotIndex, Plan, Port, Ramp, RampEnd};
use deckplan::progress::Progress;

use crate::generate::{Booking, between, class, plan_on, rectangle};
use crate::least_ms;
use crate::peers::parse_ms;
use crate::scale::megabytes_kept;
use crate::voyage::booked;

pub fn run() {
    println!(
        "| Plan | Units | Blocked | Parse, ms | Verdict, ms | Ratio | After an edit, ms | Memory kept, MB |\n|---|--:|--:|--:|--:|--:|--:|--:|"
    );
    let small_cars = Booking { cars: (30, &["CITY", "CITY", "RT43"]), ..Booking::usual(0.8) };
    let mut start = booked(Some("pctc-9100"), 0, small_cars);
    // Short cars bring the largest sample to 11,000 units.
    for lot in Arc::make_mut(&mut start.lots).iter_mut().filter(|lot| lot.is_car()) {
        (lot.length, lot.count) = (lot.length - 0.7, lot.count.map(|count| count * 6 / 5));
    }
    let full = stow_all(&Inspection::new(start), &StowOptions::default(), &Progress::default()).unwrap().plan;
    row("A full ship, seven ports", &full);
    let mut swapped = full.clone();
    Arc::make_mut(&mut swapped.ports).raw.swap(3, 6);
    row("The same, with two discharge ports swapped", &swapped);
    for cars in [500, 1_000, 4_000] {
        row("Cars that each have their own size, half of them walled in", &walled_in(cars));
    }
}

/// Forward of a wall of cars that stay aboard, and aft of it.
fn walled_in(cars: u32) -> Plan {
    let (rng, length) = (&mut fastrand::Rng::with_seed(7), f64::from(cars / 20) * 5.5 + 40.0);
    let for_port = |port: &str| Lot { load: Some("A".into()), discharge: Some(port.into()), ..class("SALOON") };
    let mut plan = plan_on(Deck::new("1", rectangle(0.0, -22.0, length, 44.0)), [for_port("C")]);
    plan.ports = Arc::new(Port::list("A B C").into());
    let from = RampEnd::new("1", rectangle(0.0, -4.0, 6.0, 8.0));
    Arc::make_mut(&mut plan.ship).ramps.push(Ramp {
        id: "Stern".into(),
        from,
        to: None,
        max_weight: None,
        clear_height: None,
        width: None,
    });
    let wall = 20.0 + f64::from(cars / 40) * 5.5;
    plan.place(DeckIndex(0), LotIndex(0), (0..22).map(|lane| Pose::new(wall, -20.9 + 1.99 * f64::from(lane), 0.0)));
    for car in 0..cars {
        let lot = plan.add_lot(Lot {
            id: format!("V{car}"),
            length: between(rng, 3.6, 5.1),
            width: between(rng, 1.6, 2.0),
            turning_radius: None,
            ..for_port("B")
        });
        let x = 20.0 + f64::from(car / 20) * 5.5;
        plan.place(
            DeckIndex(0),
            lot,
            [Pose::new(if x < wall { x } else { x + 5.5 }, -20.5 + 2.15 * f64::from(car % 20), 0.0)],
        );
    }
    plan
}

fn row(name: &str, plan: &Plan) {
    let (text, progress) = (format::plan_text(plan), Progress::default());
    let parse = parse_ms(&text);
    let whole = least_ms(3, || check(plan));
    let (inspection, ways) = (Inspection::new(plan.clone()), Ways::default());
    let (findings, memory) = megabytes_kept(|| blocked(&inspection, &ways, &progress).unwrap());
    let nudge = |step: usize| {
        let (mut edited, moved) = (plan.clone(), plan.units().nth(step * plan.unit_count() / 5).unwrap());
        edited.relocate([moved.at(Pose { at: moved.unit.pose.at + point(0.01, 0.0), ..moved.unit.pose })]);
        least_ms(1, || blocked(&inspection.follow(edited.clone()), &ways, &progress))
    };
    let edit = (0..5).map(nudge).sum::<f64>() / 5.0;
    let stuck: usize = findings.iter().map(|finding| finding.units.len()).sum();
    println!(
        "| {name} | {} | {stuck} | {parse:.1} | {whole:.0} | {:.0}× | {edit:.0} | {memory:.0} |",
        plan.unit_count(),
        whole / parse
    );
}
