//! What a save must be like, whatever its chart.

use alloc::format;
use alloc::string::String;

use crate::chart::data::MAX_DEPTH;
use crate::error::STACK_LIMIT;
use crate::save::record::saved::{Kind, Saved, SavedPlan, SavedPush};

pub(super) fn check(saved: &Saved) -> Result<(), String> {
    check_machine(&saved.plans, &saved.paused)?;
    let mut deepest = 0;
    for machine in &saved.machines {
        if machine.nesting >= MAX_DEPTH {
            return Err(format!("the snapshot has machines nested over {MAX_DEPTH} deep"));
        } else if machine.nesting > deepest {
            return Err(format!(
                "the snapshot has a machine {:?} that is inside no other",
                machine.name
            ));
        }
        deepest = machine.nesting + 1;
        check_machine(&machine.plans, &machine.paused)?;
    }
    Ok(())
}

fn check_machine(plans: &[SavedPlan], paused: &[SavedPush]) -> Result<(), String> {
    if paused.len() > STACK_LIMIT {
        return Err(format!("the snapshot has over {STACK_LIMIT} pushes"));
    }
    plans.iter().chain(paused.iter().flat_map(|push| &push.plans)).try_for_each(check_plan)
}

fn check_plan(plan: &SavedPlan) -> Result<(), String> {
    let (needs_owner, is_aimed) = match plan.kind {
        Kind::After | Kind::WaitingAfter | Kind::Spent | Kind::Gist | Kind::Unset => (true, true),
        Kind::Timer => (false, true),
        kind => (kind == Kind::Cooldown, false),
    };
    if is_aimed && (SavedPlan { to: Some("".into()), ..plan.clone() }).target().is_none() {
        return Err(format!("the snapshot has a timer with the unknown number {}", plan.number));
    }
    let lacks_target = if is_aimed {
        plan.target().is_none()
    } else {
        matches!(plan.kind, Kind::Queued | Kind::QueuedFor) && plan.to.is_none()
    };
    if lacks_target || (needs_owner && plan.owner.is_none()) {
        return Err(format!(
            "the snapshot has a plan of the kind {:?} that lacks a state",
            <&str>::from(plan.kind)
        ));
    }
    Ok(())
}

impl TryFrom<String> for Kind {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        name.parse().map_err(|_| format!("the snapshot has a plan of the unknown kind {name:?}"))
    }
}
