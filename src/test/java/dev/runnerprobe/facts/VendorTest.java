package dev.runnerprobe.facts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.runnerprobe.hardware.VendorNames;
import dev.runnerprobe.probe.ProbeScript;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class VendorTest {
  @Test
  void theProbeLooksForAllThatARowNames() {
    String probe = ProbeScript.text(false);
    assertThat(probe).doesNotContainPattern("@[a-z-]+@");
    assertThat(Vendor.all())
        .isNotEmpty()
        .allSatisfy(
            vendor -> {
              vendor
                  .tools()
                  .forEach(
                      tool ->
                          assertThat(probe).containsPattern("vendor_tool " + tool.name() + "\\s"));
              Stream.of(vendor.nodeGlob(), vendor.toolFolderGlob(), vendor.sdkFolderGlob())
                  .filter(Objects::nonNull)
                  .forEach(glob -> assertThat(probe).contains(glob));
            });
  }

  @Test
  void noTwoRowsShareAWordAToolOrAPciId() {
    assertThat(
            Vendor.all().stream()
                .flatMap(
                    vendor ->
                        Stream.of(
                                Stream.of(vendor.id()),
                                vendor.aliases().stream(),
                                vendor.tools().stream().map(Vendor.Tool::name),
                                Stream.ofNullable(vendor.pciId()))
                            .flatMap(words -> words)))
        .doesNotHaveDuplicates();
  }

  @Test
  void eachWordOfARowNamesItsVendorInAProfile() {
    assertThat(Vendor.all())
        .allSatisfy(
            vendor ->
                Stream.concat(Stream.of(vendor.id()), vendor.aliases().stream())
                    .forEach(
                        word -> assertThat(VendorNames.namedIn(word + "850")).isSameAs(vendor)));
  }

  @Test
  void aVendorOfALaterReleaseKeepsItsName() {
    assertThat(Vendor.of("acme"))
        .isEqualTo(Vendor.of("acme"))
        .isNotIn(Vendor.all())
        .hasToString("acme");
  }
}
