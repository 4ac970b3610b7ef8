use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::way::Ways;
use super::{Finding, Inspection, NotChecked, Rule, way};
use crate::model::{DeckIndex, Plan};
use crate::progress::{Cancelled, Progress};
use crate::wording::counted;

/// Everything that the rules say of a plan.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Verdict {
    /// By deck, then unit, then rule.
    pub findings: Vec<Arc<Finding>>,
    pub not_checked: Vec<NotChecked>,
    /// Some pairs in a heap are not listed, though each of its units is.
    pub pairs_left_off: bool,
    /// The `blocked` rule has yet to answer.
    pub is_checking: bool,
    /// By index in `findings`. Every frame asks for these two, and a list may be too long to go through each time.
    waived: Vec<usize>,
    blocked: Vec<usize>,
}

impl Verdict {
    pub const PAIRS_LEFT_OFF: &str = "Units lie in a heap: each is named in a finding, but not every pair is listed.";

    pub fn full(inspection: &Inspection, progress: &Progress) -> Result<Self, Cancelled> {
        Ok(Self::new(inspection, Some(&way::blocked(inspection, &Ways::default(), progress)?)))
    }

    /// `blocked` holds the findings of the rule that takes too long to keep up with a drag, once it has answered.
    pub fn new(inspection: &Inspection, blocked: Option<&[Arc<Finding>]>) -> Self {
        let plan = inspection.plan();
        let placed = plan.placed();
        let on_decks = inspection.decks().flat_map(|deck| deck.findings());
        let on_decks = on_decks.merge_by(blocked.unwrap_or_default(), |a, b| a.order(b).is_le()).cloned();
        let of_plan = Rule::all().flat_map(|rule| rule.judge().judge_plan(inspection, &placed));
        let of_plan = of_plan.sorted_by_key(|finding| (finding.deck.is_none(), finding.deck));
        let mut findings: Vec<_> = on_decks.merge_by(of_plan.map(Arc::new), |a, b| a.order(b).is_le()).collect();
        apply_waivers(plan, &mut findings);
        let not_checked = |rule: Rule| {
            rule.judge().missing(inspection, &placed).into_iter().map(move |missing| NotChecked { rule, missing })
        };
        Self {
            waived: findings.iter().positions(|finding| finding.waived.is_some()).collect(),
            blocked: findings.iter().positions(|finding| finding.rule == Rule::Blocked).collect(),
            findings,
            is_checking: blocked.is_none() && plan.unit_count() > 0 && !plan.ship.ramps.is_empty(),
            not_checked: Rule::all().flat_map(not_checked).collect(),
            pairs_left_off: inspection.decks().any(|deck| deck.pairs_left_off()),
        }
    }

    /// Those that are not waived.
    pub fn open(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter().map(Arc::as_ref).filter(|finding| finding.waived.is_none())
    }

    /// Those of the `blocked` rule, waived or not.
    pub fn blocked(&self) -> impl Iterator<Item = &Arc<Finding>> {
        self.blocked.iter().map(|&index| &self.findings[index])
    }

    fn span_of(&self, deck: DeckIndex) -> Range<usize> {
        let start = self.findings.partition_point(|finding| finding.deck.is_some_and(|own| own < deck));
        let end = self.findings.partition_point(|finding| finding.deck.is_some_and(|own| own <= deck));
        start..end
    }

    pub fn on_deck(&self, deck: DeckIndex) -> &[Arc<Finding>] {
        &self.findings[self.span_of(deck)]
    }

    pub fn open_on_deck(&self, deck: DeckIndex) -> usize {
        let span = self.span_of(deck);
        span.len() - self.waived.iter().filter(|index| span.contains(index)).count()
    }

    /// Those that are about a whole lot, and so of no one deck.
    pub fn of_lots(&self) -> &[Arc<Finding>] {
        &self.findings[self.findings.partition_point(|finding| finding.deck.is_some())..]
    }

    pub fn is_clear(&self) -> bool {
        self.open().next().is_none() && !self.pairs_left_off
    }

    pub fn unchecked_rules(&self) -> impl Iterator<Item = Rule> {
        self.not_checked.iter().map(|unchecked| unchecked.rule).dedup()
    }

    /// A line for each rule that was not checked, with the first few things that it lacks.
    pub fn unchecked_summary(&self, plan: &Plan) -> Vec<(Rule, String)> {
        let line = |group: &[NotChecked]| (group[0].rule, NotChecked::summary(group, plan));
        self.not_checked.chunk_by(|a, b| a.rule == b.rule).map(line).collect()
    }

    /// "3 findings, 1 waived, 2 rules not checked".
    pub fn headline(&self) -> String {
        let open = self.findings.len() - self.waived.len();
        let mut parts = vec![if open == 0 { "No findings".into() } else { counted(open, "finding") }];
        if let waived @ 1.. = self.waived.len() {
            parts.push(format!("{waived} waived"));
        }
        if self.pairs_left_off {
            parts.push("more pairs left off".into());
        }
        if let rules @ 1.. = self.unchecked_rules().count() {
            parts.push(format!("{} not checked", counted(rules, "rule")));
        }
        if self.is_checking {
            parts[0] += " so far";
            parts.push("checking the ways out".into());
        }
        parts.join(", ")
    }
}

fn apply_waivers(plan: &Plan, findings: &mut [Arc<Finding>]) {
    let standing = plan.waivers.iter().filter(|waiver| plan.waiver_stands(waiver));
    let waivers: HashMap<_, _> = standing.map(|waiver| (&waiver.subject, waiver)).collect();
    let first_units: FxHashSet<_> = waivers.keys().map(|subject| subject.units.first()).collect();
    for finding in findings.iter_mut().filter(|finding| first_units.contains(&finding.units.first())) {
        if let Some(waiver) = waivers.get(&finding.subject(plan))
            && finding.rule.judge().is_waived_by(finding, waiver)
        {
            Arc::make_mut(finding).waived = Some(waiver.reason.clone());
        }
    }
}
