(** Each theorem on a concrete problem, which shows that its hypotheses can be met. *)

From Coq Require Import Reals List Lra Lia.
From Exactbound Require Import Binomial Definitions Sampling Theorems.
Import ListNotations.
Open Scope R_scope.

(** The input says whether it is cloudy, and the label whether it rains. *)
Definition weather : distribution (example bool) :=
  [((true, true), 0.3); ((true, false), 0.2); ((false, true), 0.1); ((false, false), 0.4)].

Definition rain_if_cloudy : classifier bool := fun cloudy => cloudy.
Definition never_rain : classifier bool := fun _ => false.

Definition forecast (i : nat) : classifier bool := nth i [rain_if_cloudy] never_rain.
Definition prior (i : nat) : R := nth i [0.25; 0.75] 0.
Definition posterior (i : nat) : R := nth i [0.9; 0.1] 0.

(** Predicts rain on a day that looks like a rainy day of its sample. *)
Definition memorize (s : list (example bool)) : classifier bool :=
  fun cloudy => existsb (fun z => andb (Bool.eqb (fst z) cloudy) (snd z)) s.

Lemma weather_ok : is_distribution weather.
Proof. split; [intros o [<- | [<- | [<- | [<- | []]]]] |]; simpl; lra. Qed.

Lemma prior_ok : is_prior 2 prior.
Proof. unfold prior. split; [intros [| [| i]] ? |]; simpl; lia || lra. Qed.

Lemma posterior_ok : is_posterior 2 prior posterior.
Proof. unfold prior, posterior. split; [intros [| [| i]] ? |]; simpl; lia || lra. Qed.

Lemma cloudy_error : true_error weather rain_if_cloudy = 0.3.
Proof. unfold true_error, expect. simpl. lra. Qed.

Lemma never_error : true_error weather never_rain = 0.4.
Proof. unfold true_error, expect. simpl. lra. Qed.

Example test_set_upper_instance :
  chance weather 100 (fun s => 0.3 <= upper (errors rain_if_cloudy s) 100 0.05) >= 1 - 0.05.
Proof. rewrite <- cloudy_error. apply test_set_upper; [apply weather_ok | lra]. Qed.

Example test_set_lower_instance :
  chance weather 100 (fun s => lower (errors rain_if_cloudy s) 100 0.05 <= 0.3) >= 1 - 0.05.
Proof. rewrite <- cloudy_error. apply test_set_lower; [apply weather_ok | lra]. Qed.

Example chernoff_instance : cdf 2 10 0.5 <= exp (- INR 10 * kl (INR 2 / INR 10) 0.5).
Proof. apply chernoff; [lia | simpl; lra]. Qed.

Example occam_upper_instance :
  chance weather 100 (fun s => forall i, (i < 2)%nat ->
    true_error weather (forecast i) <= upper (errors (forecast i) s) 100 (0.05 * prior i)) >= 1 - 0.05.
Proof. apply occam_upper; [apply weather_ok | apply prior_ok | lra]. Qed.

Example occam_lower_instance :
  chance weather 100 (fun s => forall i, (i < 2)%nat ->
    lower (errors (forecast i) s) 100 (0.05 * prior i) <= true_error weather (forecast i)) >= 1 - 0.05.
Proof. apply occam_lower; [apply weather_ok | apply prior_ok | lra]. Qed.

(** Ten equally likely classifiers, 10 errors in 100, and d = 0.1. *)
Example occam_tightness_instance :
  exists (D : distribution (example (list bool))) c,
    is_distribution D /\
    chance D 100 (fun s => exists i, (i < 10)%nat /\ (errors (c i) s <= 10)%nat /\
      true_error D (c i) > upper (errors (c i) s) 100 (0.1 * 0.1)) > 0.09.
Proof.
  destruct (occam_tightness 10 (fun _ => 0.1) 10 100 0.1) as (D & c & HD & H & _); try (intros; lia || lra).
  - split; intros; simpl; lra.
  - exists D, c. split; [easy |]. apply (Rgt_ge_trans _ _ _ H). simpl. lra.
Qed.

(** A posterior is given too, so that the claim about all of them is not empty. *)
Example pac_bayes_instance :
  chance weather 100 (fun s =>
    kl_at_most (total 2 (fun i => posterior i * (INR (errors (forecast i) s) / INR 100))) 0.31
      ((KL 2 posterior prior + ln ((INR 100 + 1) / 0.05)) / INR 100)) >= 1 - 0.05.
Proof.
  replace 0.31 with (total 2 (fun i => posterior i * true_error weather (forecast i)))
    by (unfold posterior, forecast; simpl; rewrite cloudy_error, never_error; lra).
  eapply (chance_weaken _ weather_ok).
  - apply (pac_bayes _ weather 2 forecast prior 100 0.05 weather_ok prior_ok); [lia | lra].
  - intros s _ H. exact (H posterior posterior_ok).
Qed.

Example compression_instance :
  chance weather 100 (fun s => forall marks, length marks = 100%nat ->
    let c := memorize (kept marks s) in
    let n := length (left_out marks s) in
    true_error weather c <= upper (errors c (left_out marks s)) n (0.05 / (INR 100 * INR (choose 100 n))))
  >= 1 - 0.05.
Proof. apply compression; [apply weather_ok | lia | lra]. Qed.
