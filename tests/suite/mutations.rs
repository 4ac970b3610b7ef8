//! Damaged files must be read or refused, and what is read must check, fill and export.
//!
//! `FUZZ_SECONDS=600 cargo test mutations` goes on for that long on each kind, from fresh seeds.

use std::time::{Duration, Instant};

use deckplan::check::Inspection;
use deckplan::fill::{StowOptions, mend, replan, stow_all};
use deckplan::format::{self, Document};
use deckplan::geometry::Pose;
use deckplan::import::bookings::Choices;
use deckplan::import::drawing::Drawing;
use deckplan::model::{Lot, PerLot, Plan, Ship};
use deckplan::progress::Progress;
use deckplan::report::{ChangesFormat, ExportFormat, Format, Paper, ReportFormat, View, WorkFormat};
use fastrand::Rng;

use crate::support::*;

const NUMBERS: [&str; 20] = [
    "0",
    "-0",
    "1",
    "2",
    "-1",
    "0.01",
    "0.002",
    "0.0001",
    "1e-300",
    "1e300",
    "NaN",
    "inf",
    "20",
    "100",
    "500",
    "-9999",
    "10000",
    "4294967295",
    "0.5",
    "32767",
];

/// Mostly changes that keep the syntax, since those get furthest.
fn mutate(bytes: &mut Vec<u8>, rng: &mut Rng) {
    let at = rng.usize(..bytes.len());
    let span = |belongs: fn(&u8) -> bool| {
        let start = at + bytes[at..].iter().position(belongs).unwrap_or(0);
        start..start + bytes[start..].iter().take_while(|byte| belongs(byte)).count()
    };
    let (number, line) =
        (span(|byte| byte.is_ascii_digit() || b".-".contains(byte)), span(|&byte| byte == b'\n').start);
    let line = line..line + 1 + bytes[line + 1..].iter().take_while(|&&byte| byte != b'\n').count();
    match rng.u8(..12) {
        0..=3 => drop(bytes.splice(number, NUMBERS[rng.usize(..NUMBERS.len())].bytes())),
        4..=7 => drop(bytes.splice(number, between(rng, -5.0, 60.0).to_string().bytes())),
        8 => drop(bytes.drain(line.start..line.end - 1)),
        9 => drop(bytes.splice(line.end..line.end, bytes[line].to_vec())),
        10 => bytes[at] = rng.u8(..),
        _ => bytes.truncate(at + 1),
    }
}

fn fuzz(kind: &str, samples: &[&str], read: impl Fn(&[u8]) -> Option<Plan>) {
    let budget = std::env::var("FUZZ_SECONDS").ok().map(|seconds| Duration::from_secs(seconds.parse().unwrap()));
    let (start, first) = (Instant::now(), budget.map_or(0, |_| fastrand::u64(..1 << 40)));
    let (mut tried, mut taken) = (0, 0);
    for seed in (first..).take_while(|seed| budget.map_or(*seed < 120, |budget| start.elapsed() < budget)) {
        let rng = &mut Rng::with_seed(seed);
        let mut bytes = fixture_bytes(samples[rng.usize(..samples.len())]);
        (0..rng.u8(1..4)).for_each(|_| mutate(&mut bytes, rng));
        // Left behind by an abort or a hang, as well as by a panic.
        let evidence = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("last-{kind}"));
        std::fs::write(&evidence, &bytes).unwrap();
        tried += 1;
        if let Some(plan) = read(&bytes) {
            taken += 1;
            follow(plan, rng);
        }
    }
    println!("{kind}: {tried} files, {taken} of them read");
    assert!(0 < taken && taken < tried);
}

fn follow(plan: Plan, rng: &mut Rng) {
    let progress = Progress::default();
    assert_eq!(parse_plan(&format::plan_text(&plan)), plan);
    // A few units take every path that thousands would.
    let few = |lot: &Lot| Lot { count: Some(lot.count.unwrap_or(9).min(9)), ..lot.clone() };
    let plan = Plan {
        lots: plan
            .lots
            .iter()
            .take(5)
            .map(few)
            .chain(plan.lots.iter().skip(5).map(|lot| Lot { count: None, ..lot.clone() }))
            .collect::<PerLot<_>>()
            .into(),
        ..plan
    };
    let stowage = stow_all(
        &Inspection::new(plan.clone()),
        &StowOptions { crosswise: rng.bool(), ..Default::default() },
        &progress,
    )
    .unwrap();
    stowage.plan.validate().unwrap();
    let (before, checked) = (findings(&plan), checked(stowage.plan));
    assert!(findings(checked.plan()).iter().all(|finding| before.contains(finding)), "the fill added a finding");
    match rng.usize(..30) {
        format @ 0..5 => drop(checked.overlap_report(ReportFormat::ALL[format].0, Paper::A4, &progress).unwrap()),
        format @ 5..11 => {
            drop(checked.export(ExportFormat::ALL[format - 5].0, &View::default(), Paper::A4, &progress).unwrap())
        }
        format @ 11..14 if !checked.plan().ports.is_empty() => {
            drop(checked.port_papers(WorkFormat::ALL[format - 11].0, None, Paper::A4, &progress).unwrap())
        }
        format @ 14..18 => {
            drop(checked.changes_since(&plan, ChangesFormat::ALL[format - 14].0, Paper::A4, &progress).unwrap())
        }
        18..24 => mend(&Inspection::new(plan), &StowOptions::default(), &progress).unwrap().plan.validate().unwrap(),
        24.. => replan(&Inspection::new(plan), &StowOptions::default(), &progress).unwrap().plan.validate().unwrap(),
        _ => {}
    }
}

fn with_cargo(ship: Ship) -> Plan {
    let hold = crate::routes::hold();
    let mut plan = Plan { ports: hold.ports, lots: hold.lots, ..Plan::new(ship) };
    plan.place(DeckIndex(0), LotIndex(1), [Pose::new(21.0, 4.0, 30.0)]);
    plan
}

fn read_ron(bytes: &[u8]) -> Option<Plan> {
    Some(match format::decode("fuzz".as_ref(), bytes).ok()? {
        Document::Plan(plan) => plan,
        Document::Ship(ship) => with_cargo(ship),
    })
}

#[test]
fn plans() {
    fuzz("plan", &["version-1-plan.ron", "version-2-plan.ron", "one-of-each.ron"], read_ron);
}

#[test]
fn ships() {
    fuzz("ship", &["version-1-ship.ron", "version-2-ship.ron"], read_ron);
}

#[test]
fn booking_lists() {
    let empty = Plan {
        ports: sample_ship().ports,
        ..Plan::new(format::read(&fixture("version-1-ship.ron")).unwrap().into_ship())
    };
    fuzz(
        "list",
        &["clean.csv", "two-row-header.csv", "excel-europe.csv", "units-in-cells.txt", "workbook.xlsx", "workbook.xls"],
        |bytes| {
            let mut plan = empty.clone();
            propose(&empty, bytes, &Choices::default()).ok()?.apply(&mut plan, &[]);
            Some(plan)
        },
    );
}

#[test]
fn drawings() {
    fuzz("drawing", &["polyline-mm.dxf", "loose-lines-far-away.dxf", "binary-inches.dxf", "framed-gbk.dxf"], |bytes| {
        let progress = Progress::default();
        Some(with_cargo(
            Drawing::read(bytes).ok()?.trace(None, &progress).ok()?.outlines(&[], &progress).ok()?.ship("Fuzz").ok()?,
        ))
    });
}
