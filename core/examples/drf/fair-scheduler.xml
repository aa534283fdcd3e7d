<?xml version="1.0"?>
<allocations>
  <!-- With fair in place of drf, only memory is shared out. -->
  <defaultQueueSchedulingPolicy>drf</defaultQueueSchedulingPolicy>
  <queue name="caching"/>
  <queue name="rendering"/>
</allocations>
