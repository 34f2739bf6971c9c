(** A learning problem on which the Occam's razor bound fails almost as often as it may (Theorem 4.4). *)

From Coq Require Import Reals List Lra Lia Classical.
From Exactbound Require Import Binomial Definitions Sampling TestSet.
Import ListNotations.
Open Scope R_scope.

(** * The tail at the upper limit *)

Lemma cdf_continuous k m : continuity (cdf k m).
Proof.
  assert (term : forall j, continuity (fun p => pmf j m p)) by (intro; unfold pmf; reg).
  induction k; [apply term | apply (continuity_plus _ _ IHk (term (S k)))].
Qed.

Lemma cdf_at_0 k m : cdf k m 0 = 1.
Proof.
  apply Rle_antisym; [apply cdf_at_most_1; lra |].
  pose proof (cdf_rises 0 k m 0 ltac:(lra) ltac:(lia)) as H. now rewrite cdf_0, Rminus_0_r, pow1 in H.
Qed.

Lemma cdf_at_upper k m d : (k < m)%nat -> 0 <= d <= 1 -> cdf k m (upper k m d) = d.
Proof.
  intros Hk Hd. destruct (IVT_cor (fun p => cdf k m p - d) 0 1) as (p & Hp & Hroot).
  - apply continuity_minus; [apply cdf_continuous | now apply continuity_const].
  - lra.
  - pose proof (cdf_mirror 0 m k (m - S k) ltac:(lia)) as H. rewrite Rminus_0_r, cdf_at_0 in *. nra.
  - replace (upper k m d) with p; [lra |].
    apply Rle_antisym; [apply upper_at_least | apply upper_at_most]; easy || lra.
Qed.

Lemma upper_falls k m d e : (k < m)%nat -> 0 <= d -> d < e <= 1 -> upper k m e < upper k m d.
Proof.
  intros Hk Hd He. pose proof (cdf_at_upper k m d Hk ltac:(lra)). pose proof (cdf_at_upper k m e Hk ltac:(lra)).
  assert (upper k m e <= upper k m d) as [| Heq] by (apply upper_at_most; [easy | apply upper_range | lra]).
  - easy.
  - rewrite Heq in *. lra.
Qed.

(** * The problem *)

Definition feature (i : nat) : classifier (list bool) := fun x => nth i x false.

(** Puts a feature in front, which differs from the label just when [flip] is true. *)
Definition extend (flip : bool) (z : example (list bool)) : example (list bool) := (xorb flip (snd z) :: fst z, snd z).

Definition shorten (z : example (list bool)) : example (list bool) := (tl (fst z), snd z).

Definition add_feature (p : R) (D : distribution (example (list bool))) : distribution (example (list bool)) :=
  map (fun o => (extend true (fst o), p * snd o)) D ++ map (fun o => (extend false (fst o), (1 - p) * snd o)) D.

(** The label is a fair coin. Feature i differs from it with chance t i, independently of the others. *)
Fixpoint problem (n : nat) (t : nat -> R) : distribution (example (list bool)) :=
  match n with
  | O => [(([], true), 1 / 2); (([], false), 1 / 2)]
  | S n => add_feature (t 0%nat) (problem n (fun i => t (S i)))
  end.

Lemma expect_add_feature p D f :
  expect (add_feature p D) f =
  p * expect D (fun z => f (extend true z)) + (1 - p) * expect D (fun z => f (extend false z)).
Proof.
  unfold expect, add_feature. rewrite sum_app, !sum_map, <- !sum_scale. f_equal; apply sum_eq; intros; simpl; ring.
Qed.

Lemma problem_is_distribution n : forall t, (forall i, 0 <= t i <= 1) -> is_distribution (problem n t).
Proof.
  induction n; intros t Ht; simpl.
  - split; [intros o [<- | [<- | []]] |]; simpl; lra.
  - destruct (IHn (fun i => t (S i))) as [Hpos Hmass]; [easy |]. specialize (Ht 0%nat). split.
    + intros o [(o' & <- & ?%Hpos)%in_map_iff | (o' & <- & ?%Hpos)%in_map_iff]%in_app_or; simpl; nra.
    + unfold add_feature. rewrite sum_app, !sum_map. simpl. rewrite !sum_scale, Hmass. ring.
Qed.

Lemma wrong_first flip z : wrong (feature 0) (extend flip z) = flip.
Proof. now destruct flip, z as [x []]. Qed.

Lemma errors_later i s : errors (feature (S i)) s = errors (feature i) (map shorten s).
Proof.
  induction s as [| z s]; [easy |]. simpl map. rewrite !errors_cons, IHs.
  destruct z as [[| b x] y]; [now destruct i | easy].
Qed.

Lemma problem_true_error n :
  forall t i, (forall i, 0 <= t i <= 1) -> (i < n)%nat -> true_error (problem n t) (feature i) = t i.
Proof.
  induction n; intros t i Ht Hi; [lia |]. unfold true_error. simpl. rewrite expect_add_feature. destruct i.
  - rewrite (expect_eq _ _ (fun _ => 1)), (expect_eq _ (fun z => if wrong _ _ then _ else _) (fun _ => 0))
      by (intro; now rewrite wrong_first).
    rewrite !expect_const by now apply problem_is_distribution. ring.
  - rewrite <- (IHn (fun i => t (S i)) i) by (easy || lia). unfold true_error, wrong, feature. simpl. ring.
Qed.

(** The errors of a new feature are independent of the rest of the sample. *)
Lemma new_feature_independent p D m : forall f g,
  is_distribution D ->
  expect_sample (add_feature p D) m (fun s => f (errors (feature 0) s) * g (map shorten s)) =
  expect_sample (add_feature p D) m (fun s => f (errors (feature 0) s)) * expect_sample D m g.
Proof.
  induction m; intros f g HD; [easy |]. cbn [expect_sample]. rewrite !expect_add_feature.
  set (after (flip : bool) k := f (if flip then S k else k)).
  set (mean flip := expect_sample (add_feature p D) m (fun s => after flip (errors (feature 0) s))).
  assert (alone : forall flip,
    expect D (fun z => expect_sample (add_feature p D) m (fun s => f (errors (feature 0) (extend flip z :: s))))
    = mean flip).
  { intro. rewrite <- (expect_const D HD). apply expect_eq. intro. apply sample_eq. intros.
    now rewrite errors_cons, wrong_first. }
  assert (joint : forall flip,
    expect D (fun z => expect_sample (add_feature p D) m (fun s =>
      f (errors (feature 0) (extend flip z :: s)) * g (map shorten (extend flip z :: s))))
    = mean flip * expect D (fun z => expect_sample D m (fun s => g (z :: s)))).
  { intro. rewrite <- expect_scale. apply expect_eq. intro z. unfold mean. rewrite <- IHm by easy.
    apply sample_eq. intros. rewrite errors_cons, wrong_first. now destruct z. }
  rewrite !alone, !joint. ring.
Qed.

(** Independent events whose chances add up to e all miss with a chance of at most 1 - e + e^2 / 2. *)
Lemma all_miss k m n : forall t,
  (forall i, 0 <= t i <= 1) ->
  let e := total n (fun i => cdf k m (t i)) in
  chance (problem n t) m (fun s => forall i, (i < n)%nat -> (k < errors (feature i) s)%nat) <= 1 - e + e ^ 2 / 2.
Proof.
  induction n; intros t Ht; cbv zeta.
  - rewrite chance_always; [simpl; lra | now apply problem_is_distribution | lia].
  - pose proof (problem_is_distribution (S n) t Ht) as HD. specialize (IHn (fun i => t (S i)) (fun i => Ht (S i))).
    set (rest s := forall i, (i < n)%nat -> (k < errors (feature i) s)%nat) in IHn.
    replace (chance _ m _) with (chance (problem (S n) t) m (fun s => ~ (errors (feature 0) s <= k)%nat)
                                 * chance (problem n (fun i => t (S i))) m rest).
    + assert (range : forall i, 0 <= cdf k m (t i) <= 1).
      { split; [apply cond_pos_sum; intro; apply pmf_nonneg | apply cdf_at_most_1]; apply Ht. }
      rewrite chance_not, errors_cdf, problem_true_error, total_first by (easy || lia).
      pose proof (range 0%nat). cbv zeta in IHn. set (e := total n _) in *.
      assert (0 <= cdf k m (t 0%nat) * e ^ 2) by (apply Rmult_le_pos; nra). nra.
    + unfold chance. simpl problem.
      rewrite <- (new_feature_independent _ _ m (fun j => indicator (~ (j <= k)%nat)))
        by now apply problem_is_distribution.
      apply sample_eq. intros s _.
      assert ((forall i, (i < S n)%nat -> (k < errors (feature i) s)%nat)
              <-> ~ (errors (feature 0) s <= k)%nat /\ rest (map shorten s)).
      { split.
        - intro H. split; [specialize (H 0%nat); lia |]. intros i ?. rewrite <- errors_later. apply H. lia.
        - intros [? H] [| i] ?; [lia |]. rewrite errors_later. apply H. lia. }
      by_events; tauto || ring.
Qed.

(** * The theorem *)

Lemma tightness_holds n P k m d :
  (0 < n)%nat -> is_prior n P -> (forall i, (i < n)%nat -> 0 < P i) -> (k < m)%nat -> 0 < d <= 1 ->
  exists (D : distribution (example (list bool))) (c : nat -> classifier (list bool)),
    let fails i s := true_error D (c i) > upper (errors (c i) s) m (d * P i) in
    let best i s := forall j, (j < n)%nat -> (errors (c i) s <= errors (c j) s)%nat in
    let e := d * total n P in
    is_distribution D /\
    chance D m (fun s => exists i, (i < n)%nat /\ (errors (c i) s <= k)%nat /\ fails i s) > e - e ^ 2 /\
    chance D m (fun s => forall i, (i < n)%nat -> best i s -> fails i s) > e - e ^ 2.
Proof.
  intros Hn [Hnonneg Hmass] Hpos Hk Hd. set (e := d * total n P).
  assert (HP : forall i, (i < n)%nat -> 0 < P i <= total n P).
  { split; [auto |]. apply term_le_sum; [intros j ?%below; auto | now apply below]. }
  assert (He : 0 < e <= 1) by (specialize (HP 0%nat Hn); unfold e; nra).
  assert (Hlevel : forall i, (i < n)%nat -> 0 < d * P i <= 1) by (intros i ?%HP; nra).
  (* A slightly smaller level puts each true error strictly above its bound at k errors. *)
  set (t i := upper k m ((1 - e / 4) * (d * P i))).
  assert (Ht : forall i, 0 <= t i <= 1) by (intro; apply upper_range).
  pose proof (problem_is_distribution n t Ht) as HD. set (D := problem n t) in *.
  assert (fails : forall i j, (i < n)%nat -> (j <= k)%nat -> true_error D (feature i) > upper j m (d * P i)).
  { intros i j Hi Hj. unfold D. rewrite problem_true_error by easy. apply Hlevel in Hi.
    apply (Rle_lt_trans _ _ _ (upper_rises j k m _ Hj)), upper_falls; easy || nra. }
  assert (often : chance D m (fun s => exists i, (i < n)%nat /\ (errors (feature i) s <= k)%nat) > e - e ^ 2).
  { pose proof (all_miss k m n t Ht) as H. cbv zeta in H. fold D in H.
    rewrite (sum_eq _ _ (fun i => (1 - e / 4) * (d * P i))), !sum_scale in H
      by (intros i ?%below%Hlevel; apply cdf_at_upper; easy || nra).
    fold e in H. assert (0 < e ^ 2) by nra. assert ((1 - e / 4) ^ 2 <= 1) by nra.
    apply Rge_gt_trans with (chance D m (fun s => ~ forall i, (i < n)%nat -> (k < errors (feature i) s)%nat)).
    - apply Rle_ge, (chance_le D HD). intros s _ [i ?]%not_all_ex_not. exists i. lia.
    - rewrite chance_not by easy. nra. }
  exists D, feature. split; [easy |]. split; refine (Rge_gt_trans _ _ _ _ often); apply Rle_ge, (chance_le D HD).
  - intros s _ (i & ? & ?). exists i. auto.
  - intros s _ (j & Hj & ?) i Hi Hbest. specialize (Hbest j Hj). apply fails; lia.
Qed.
