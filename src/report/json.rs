//! The verdict for other programs. Its keys are a promise: add to them, and change none.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::{Value, json};

use super::Checked;
use crate::check::way::{Drive, Route};
use crate::check::{Departure, Figures, Finding, Rule, departures};
use crate::geometry::{Gaps, Pose, Side};
use crate::model::{ClearanceOverrides, Clearances, Direction, Plan};
use crate::summary::lot_totals;
use crate::wording::{rounded, rounded_sum};

#[derive(Serialize)]
struct Report<'a> {
    verdict: String,
    /// Of findings that are not waived.
    counts: Counts<'a>,
    findings: Vec<Entry<'a>>,
    pairs_left_off: bool,
    /// Booked units that have no place, by lot.
    unplaced: BTreeMap<&'a str, usize>,
    not_checked: Vec<Value>,
    clearances: Value,
    lot_clearances: BTreeMap<&'a str, Value>,
    departures: Vec<Value>,
    directions: Vec<String>,
}

#[derive(Default, Serialize)]
struct Counts<'a> {
    by_rule: BTreeMap<&'a str, usize>,
    by_deck: BTreeMap<&'a str, usize>,
}

#[derive(Serialize)]
struct Entry<'a> {
    number: usize,
    rule: &'static str,
    deck: Option<&'a str>,
    units: Vec<u64>,
    lots: Vec<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    with: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    lot: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    port: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    x: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    y: Option<f64>,
    #[serde(flatten)]
    numbers: Numbers,
    details: String,
    waived: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<&'a str>,
}

/// A finding's figures by name, with those that its rule lacks left out.
#[derive(Default, Serialize)]
pub(super) struct Numbers {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub area: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub depth: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    contained: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "whole_if_possible")]
    pub actual: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub required: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    side: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "whole_if_possible")]
    pub limit: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    blockers: Option<Vec<u64>>,
    /// Its number in the plan, from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    direction: Option<usize>,
}

/// Counts of units are among these figures, and should not read 600.0.
fn whole_if_possible<S: serde::Serializer>(figure: &Option<f64>, serializer: S) -> Result<S::Ok, S::Error> {
    match *figure {
        Some(whole) if whole.fract() == 0.0 => (whole as i64).serialize(serializer),
        other => other.serialize(serializer),
    }
}

impl Numbers {
    pub(super) fn of(finding: &Finding) -> Self {
        let (none, figure) = (Self::default(), |value| Some(rounded(value, 6)));
        match &finding.figures {
            &Figures::Ground { area, depth, contained } => {
                let contained = (finding.rule == Rule::Overlap).then_some(contained);
                Self { area: Some(rounded(area, 9)), depth: figure(depth), contained, ..none }
            }
            Figures::Gap(gap) => {
                Self { actual: figure(gap.actual), required: figure(gap.required), side: Some(gap.side.name()), ..none }
            }
            Figures::Blocked(blockage) => {
                Self { blockers: Some(blockage.blockers.iter().map(|id| id.0).collect()), ..none }
            }
            Figures::Direction(index) => Self { direction: Some(index + 1), ..none },
            &Figures::Limit { actual, limit } | &Figures::Stability { actual, limit, .. } => {
                Self { actual: figure(actual), limit: figure(limit), ..none }
            }
        }
    }
}

pub fn verdict_json(checked: &Checked) -> String {
    let (plan, verdict) = (checked.plan(), checked.verdict());
    let deck_id = |finding: &Finding| finding.deck.map(|deck| plan.ship.decks[deck].id.as_str());
    let mut counts = Counts::default();
    for finding in verdict.open() {
        *counts.by_rule.entry(finding.rule.key()).or_default() += 1;
        deck_id(finding).into_iter().for_each(|deck| *counts.by_deck.entry(deck).or_default() += 1);
    }
    let findings = verdict.findings.iter().zip(1..).map(|(finding, number)| {
        let at = finding.position(plan);
        Entry {
            number,
            rule: finding.rule.key(),
            deck: deck_id(finding),
            units: finding.units.iter().map(|id| id.0).collect(),
            lots: finding.lots(plan).map(|lot| plan.lots[lot].id.as_str()).collect(),
            with: finding.with.as_deref(),
            lot: finding.lot.map(|lot| plan.lots[lot].id.as_str()),
            port: finding.port.map(|port| plan.ports[port].id.as_str()),
            x: at.map(|at| rounded(at.x, 3)),
            y: at.map(|at| rounded(at.y, 3)),
            numbers: Numbers::of(finding),
            details: finding.details(plan),
            waived: finding.waived.is_some(),
            reason: finding.waived.as_deref(),
        }
    });
    let with_own_gaps = plan.lots.iter().filter(|lot| lot.clearances != ClearanceOverrides::default());
    let not_checked =
        verdict.not_checked.iter().map(|each| json!({"rule": each.rule.key(), "reason": each.reason(plan)}));
    let mut of_plan = clearances(plan.clearances);
    if let Some(heavy) = plan.heavy_gaps {
        of_plan["heavy"] = json!({"over": heavy.over, "cargo": sides(heavy.cargo)});
    }
    let report = Report {
        verdict: verdict.headline(),
        counts,
        findings: findings.collect(),
        pairs_left_off: verdict.pairs_left_off,
        unplaced: plan
            .lots
            .iter()
            .zip(lot_totals(plan))
            .map(|(lot, total)| (lot.id.as_str(), total.left()))
            .filter(|&(_, left)| left > 0)
            .collect(),
        not_checked: not_checked.collect(),
        clearances: of_plan,
        departures: departures(&checked.inspection).iter().map(|own| departure(plan, own)).collect(),
        directions: plan.directions.iter().map(Direction::describe).collect(),
        lot_clearances: with_own_gaps.map(|lot| (lot.id.as_str(), clearances(plan.clearances_of(lot)))).collect(),
    };
    for_a_terminal(&serde_json::to_string_pretty(&report).expect("the report is plain data"))
}

/// JSON allows the control codes from 127 on to stand as they are, and a terminal would act on them.
pub(super) fn for_a_terminal(json: &str) -> String {
    let mut text = String::with_capacity(json.len() + 1);
    for letter in json.chars().chain(['\n']) {
        match letter {
            '\u{7F}'..='\u{9F}' => text += &format!("\\u{:04x}", u32::from(letter)),
            _ => text.push(letter),
        }
    }
    text
}

fn departure(plan: &Plan, Departure { port, cargo, estimate }: &Departure) -> Value {
    let (centres, figure) = (cargo.centres(), |value: f64| rounded_sum(value, 3));
    let mut entry = json!({
        "port": plan.ports[*port].id,
        "units": cargo.units,
        "weight": figure(cargo.tonnes),
        "lcg": centres.map(|centres| figure(centres.longitudinal)),
        "tcg": centres.map(|centres| figure(centres.transverse)),
        "vcg": centres.and_then(|centres| centres.vertical).map(figure),
    });
    if let Some(own) = estimate {
        entry["ballast"] = json!(own.ballast.ceil() as u64);
        let always = [
            ("displacement", own.displacement),
            ("draught", own.draught),
            ("kg", own.kg),
            ("gm", own.gm),
            ("least_gm", own.least_gm),
        ];
        for (key, value) in
            always.map(|(key, value)| (key, Some(value))).into_iter().chain([("list", own.list), ("trim", own.trim)])
        {
            entry[key] = json!(value.map(figure));
        }
    }
    entry
}

fn sides(gaps: Gaps) -> BTreeMap<&'static str, f64> {
    BTreeMap::from(Side::ALL.map(|side| (side.name(), gaps.on(side))))
}

fn clearances(used: Clearances) -> Value {
    json!({"cargo": sides(used.cargo), "structure": sides(used.structure), "overhead": used.overhead})
}

/// A blocked unit has no `legs`, since they would lead nowhere. How far it gets is under `blocked`.
pub fn route_json(plan: &Plan, route: &Route) -> String {
    let pose = |pose: &Pose| [pose.at.x, pose.at.y, pose.heading].map(|figure| rounded(figure, 5));
    let leg = |drive: &Drive| json!({"deck": plan.ship.decks[drive.deck].id, "poses": drive.poses.iter().map(pose).collect::<Vec<_>>()});
    let legs: Vec<_> = route.drives.iter().map(leg).collect();
    let answer = match &route.blockage {
        None => json!({"legs": legs}),
        Some(blockage) => {
            let blockers: Vec<_> = blockage.blockers.iter().map(|id| id.0).collect();
            json!({"legs": [], "blocked": {"details": blockage.describe(plan), "blockers": blockers, "legs": legs}})
        }
    };
    for_a_terminal(&answer.to_string())
}
