-- The commonest events are stored as numbers. These give them the names of an experiment's Con.

CREATE MACRO log_names(bits, names) AS
[names[i + 1] for i in range(len(names)) if get_bit(bits, CAST(i AS INTEGER)) = 1];

CREATE MACRO log_erc_text(erc, names) AS
CASE WHEN bit_count(erc.l) = 0 THEN 'any ranking'
     WHEN bit_count(erc.w) = 0 THEN 'nothing >> ' || array_to_string(log_names(erc.l, names), ', ')
     ELSE array_to_string(log_names(erc.w, names), ' or ') || ' >> '
          || array_to_string(log_names(erc.l, names), ', ') END;

-- A ranking lists the constraints' numbers, with a minus sign on each that begins a stratum.
CREATE MACRO log_hierarchy_text(ranking, names, comma) AS
substr(array_to_string(
    [CASE WHEN number < 0 THEN ' | ' ELSE comma END || names[abs(number)] for number in ranking], ''
), 4);

CREATE MACRO log_strata(ranking, names) AS
[[names[CAST(number AS INTEGER)] for number in string_split(stratum, ',')]
 for stratum in string_split(substr(array_to_string(ranking, ','), 2), ',-')];

-- No weight dominates another, so the measures of a hierarchy are not taken of their order.
CREATE MACRO log_if_ranked(strategy, measure) AS
CASE WHEN coalesce(strategy, 'OptimalityTheory') = 'OptimalityTheory' THEN measure END;

-- The steps of whole runs. Every view of events starts from here, so none shows a run cut short.
CREATE VIEW log_run_steps AS
SELECT s.*, r.condition_id, x.names, x.faithfulness, x.comma, x.strategy
FROM log_steps AS s
JOIN log_runs AS r USING (run_id)
JOIN (SELECT condition_id, constraints AS names, faithfulness, strategy,
             CASE WHEN contains(array_to_string(constraints, ''), ' ') THEN ', ' ELSE ' ' END AS comma
      FROM log_conditions JOIN log_experiments USING (experiment_id)) AS x USING (condition_id);
