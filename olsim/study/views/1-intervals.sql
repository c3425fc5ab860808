-- How far a true mean may lie from the observed one, with 95% confidence, towards a bound that is
-- `room` away. This is Wilson's score interval for any bounded quantity: each mean is tested against
-- the variance that the sample would have if enough of it moved to the bound to give that mean.
-- For values of 0 and 1 it is Wilson's own. 3.841459 is the square of the normal quantile.
CREATE MACRO interval_reach(room, variance, n) AS
CASE WHEN room < 1e-12 THEN 0 ELSE least(
    room,
    (3.841459 * (room - variance / room)
     + sqrt(pow(3.841459 * (room + variance / room), 2) + 4 * 3.841459 * n * variance))
    / (2 * (n + 3.841459))
) END;

-- The mean of some observations, with its interval. `observations` names a table with these columns:
--   observed      a value, and `runs`, how many runs had it
--   shared_order  the index of their order if other runs heard it too, or else NULL
--   signed        whether a value could have been negative, as a difference can
--   status        as in `conditions`
-- Its other columns say what is being estimated. Runs that share an order also share their noise
-- and random choices, so together they count as one draw.
CREATE MACRO estimate(observations) AS TABLE
WITH grouped AS (
    SELECT * EXCLUDE (observed, runs), CASE WHEN shared_order IS NULL THEN observed END AS alone,
           sum(runs) AS size, sum(runs * observed) / sum(runs) AS drawn, max(abs(observed)) AS extreme
    FROM query_table(observations)
    GROUP BY ALL
), draws AS (
    SELECT * EXCLUDE (shared_order, alone, size),
           CASE WHEN shared_order IS NULL THEN size ELSE 1 END AS copies, size / copies AS weight
    FROM grouped
), moments AS (
    SELECT * EXCLUDE (copies, weight, drawn, extreme),
           CAST(sum(copies * weight) AS BIGINT) AS runs,
           sum(copies * weight * drawn) / sum(copies * weight) AS mean,
           sum(copies * weight ^ 2) AS mass,
           sum(copies * weight ^ 2 * drawn) AS first_moment,
           sum(copies * weight ^ 2 * drawn ^ 2) AS second_moment,
           greatest(max(extreme), 1) AS bound,
           -- A log-likelihood lies below 0, as a count lies above it.
           bool_or(drawn < 0 AND NOT signed) AS negative
    FROM draws
    GROUP BY ALL
), spreads AS (
    SELECT * EXCLUDE (mass, first_moment, second_moment), runs ^ 2 / mass AS draws,
           greatest((second_moment - 2 * mean * first_moment) / mass + mean ^ 2, 0) AS variance,
           CASE WHEN signed OR negative THEN mean + bound ELSE mean END AS below,
           CASE WHEN negative THEN -mean ELSE bound - mean END AS above,
           -- A share has its bound. The largest of fewer counts than this is too low to serve as one.
           bound = 1 AND NOT negative OR round(draws) >= 20 AS bounded
    FROM moments
)
SELECT * EXCLUDE (signed, negative, bound, draws, variance, below, above, bounded),
       CASE WHEN status = 'exact' THEN mean
            WHEN status = 'sampled' AND bounded THEN mean - interval_reach(below, variance, draws)
       END AS low,
       CASE WHEN status = 'exact' THEN mean
            WHEN status = 'sampled' AND bounded THEN mean + interval_reach(above, variance, draws)
       END AS high
FROM spreads;
