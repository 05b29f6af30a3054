#pragma once

#include "forecheck/table/plan/plan.hpp"

namespace forecheck::table {

/// Fills the plan's sources and labels from --forecast, --constant, --categories and --order.
void plan_sources(const RecordOptions& options, const Header& header, Plan& plan);

/// Finds --baseline among the sources, or adds it if it is a column.
void plan_baseline(const RecordOptions& options, const Header& header, Plan& plan);

/// Fills the plan's thresholds, and checks that the outcome's flags suit the categories.
void plan_classes(const RecordOptions& options, Plan& plan);

}  // namespace forecheck::table
