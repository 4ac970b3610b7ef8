//! `new`, `check` and `export`.

use std::path::Path;
use std::sync::Arc;

use super::args::Export;
use super::output::Target;
use super::{Failure, Outcome, Ran, RonOutput, find, print, print_lines, say};
use crate::check::Verdict;
use crate::format::{self, samples};
use crate::model::{Leg, Plan, Port};
use crate::progress::Progress;
use crate::report::{Checked, ExportFormat, Format, Paper, ReportFormat, View, WorkFormat, today, verdict_json};
use crate::summary::unplaced_text;

pub(super) fn new(ship: &Path, output: &RonOutput, ports: &[String]) -> Ran {
    // The ship file is no plan, so not even as the input may it be replaced unasked.
    let target = output.fresh()?;
    let ship = match samples::ship(&ship.to_string_lossy()).filter(|_| !ship.is_file()) {
        Some(sample) => sample,
        None if !ship.exists() => {
            let stems = samples::SHIPS.each_ref().map(|sample| sample.stem).join(", ");
            return Err(Failure::Unreadable(format!(
                "{}: no such file, and not one of the samples ({stems})",
                ship.display()
            )));
        }
        None => format::read(ship)?.into_ship(),
    };
    let mut plan = Plan::new(ship);
    enter_ports(&mut plan, &ports.join(","))?;
    target.write(format::plan_text(&plan))?;
    say(format_args!("Wrote {}: an empty plan for {}.", output.output.display(), plan.ship.name));
    Ok(Outcome::AllWell)
}

/// Each id is taken whole if there is only one, since it may be a name with a space in it.
pub(super) fn enter_ports(plan: &mut Plan, ids: &str) -> Result<(), Failure> {
    plan.ports = Arc::new(Port::list(&format!("{ids},")).into());
    samples::give_usual_stores(plan);
    plan.validate().map_err(|fault| Failure::WrongCall(format!("--ports: {fault}")))
}

pub(super) fn check(path: &Path, json: bool, report: Option<&Path>, force: bool, paper: Paper) -> Ran {
    let format = report.map(ReportFormat::of_path).transpose()?;
    let plan = format::read_plan(path)?;
    let target = report.map(|report| Target::document(report, force, &[path])).transpose()?;
    let checked = Progress::unwatched(|progress| Checked::new(plan, today(), progress));
    let (plan, verdict) = (checked.plan(), checked.verdict());
    if json {
        print(&verdict_json(&checked))?
    } else {
        print_lines(lines(plan, verdict))?
    }
    if let Some((target, format)) = target.zip(format) {
        target.write_document(checked.overlap_report(format, paper, &Progress::default())?)?;
    }
    let outcome = if verdict.is_clear() { Outcome::AllWell } else { Outcome::WorkRemains };
    // The process is about to end, which frees it all at once.
    std::mem::forget(checked);
    Ok(outcome)
}

fn lines(plan: &Plan, verdict: &Verdict) -> Vec<String> {
    let findings = verdict.findings.iter().zip(1..).map(|(finding, number)| {
        let deck = finding.deck.map_or("ship".into(), |deck| format!("deck {}", plan.ship.decks[deck].id));
        let waiver = finding.waived.as_ref().map(|reason| format!(" (waived: {reason})")).unwrap_or_default();
        format!(
            "{number:>4}  {:<10}  {deck:<8}  {}: {}{waiver}",
            finding.rule.key(),
            finding.subjects(plan),
            finding.details(plan)
        )
    });
    let unchecked = verdict
        .unchecked_summary(plan)
        .into_iter()
        .map(|(rule, missing)| format!("Not checked: {}: {missing}", rule.key()));
    let caveat = verdict.pairs_left_off.then(|| Verdict::PAIRS_LEFT_OFF.into());
    findings.chain(caveat).chain(unchecked).chain(unplaced_text(plan)).chain([verdict.headline()]).collect()
}

pub(super) fn export(call: Export) -> Ran {
    if let Some(port) = &call.work {
        return port_papers(&call, port);
    }
    let (format, plan) = (ExportFormat::of_path(&call.output)?, format::read_plan(&call.plan)?);
    let port = call.port.map(|id| find("port", &id, plan.ports.iter().map(|port| &port.id))).transpose()?;
    let target = Target::document(&call.output, call.force, &[&call.plan])?;
    let checked = Progress::unwatched(|progress| Checked::new(plan, today(), progress));
    target.write_document(checked.export(
        format,
        &View::of(port.map(Leg::leaving)),
        call.paper,
        &Progress::default(),
    )?)?;
    Ok(Outcome::AllWell)
}

fn port_papers(call: &Export, port: &str) -> Ran {
    let (format, plan) = (WorkFormat::of_path(&call.output)?, format::read_plan(&call.plan)?);
    let port = match find("port", port, plan.ports.iter().map(|port| &port.id)) {
        Err(_) if port.eq_ignore_ascii_case("all") && !plan.ports.is_empty() => None,
        found => Some(found?),
    };
    let target = Target::document(&call.output, call.force, &[&call.plan])?;
    let checked = Progress::unwatched(|progress| Checked::new(plan, today(), progress));
    target.write_document(checked.port_papers(format, port, call.paper, &Progress::default())?)?;
    Ok(Outcome::AllWell)
}
